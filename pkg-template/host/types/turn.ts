import type { RequestOptions } from "../../types/options.js";
import type { CallToolResult } from "../../types/protocol.js";
import type { FunctionContext } from "./config.js";

/** What the package's own functions use of their context. It acts as the turn's user, wherever it is called. */
export interface TurnContext extends FunctionContext {
  /** The turn's `headers` and the like, for a client's calls. */
  options: RequestOptions;
  /** The `id` of the function's call that made this one. */
  parent?: string;
  /** Runs a call as if the model had made it. It is cancelled when the function's own call ends. */
  callTool(call: { modelName: string; arguments?: unknown }): Promise<CallToolResult>;
}
