import type { Host } from "../../host/types/host.js";
import type { Client } from "../../types/client.js";
import type { CallToolResult, ContentBlock, Tool } from "../../types/protocol.js";
import type { MaybePromise } from "../../types/transport.js";
import type { PendingCall, PendingCallContext } from "../dialogs/approval.js";

/** How an app reaches its server: through a host and its `approve`, or through a client and yours. */
export type AppConnection =
  | { host: Pick<Host, "client" | "callTool"> }
  | {
      client: Client;
      /** Asked before each of the app's calls. "always" holds for that tool in this view. */
      approve(call: PendingCall, context: PendingCallContext): MaybePromise<boolean | "always">;
    };

/** Options of `createAppView()`. */
export type AppViewOptions = AppConnection & {
  /** The name that the host, or your app, knows the server by. */
  server: string;
  /** The tool that was called. */
  tool: Tool;
  arguments?: Record<string, unknown>;
  /** Give the promise to show the app while the call runs. If it rejects, the app hears of a cancellation. */
  result: MaybePromise<CallToolResult>;
  /** Where you serve `mcp-wasm-client/sandbox.html`. */
  sandboxUrl: string | URL;
  /** The app offers a message for the conversation. Without this callback it is told that it cannot. */
  onMessage?(content: ContentBlock[]): void;
  /** The app says what the model should know of its state. Each call replaces the last. */
  onModelContext?(context: { content?: ContentBlock[]; structuredContent?: Record<string, unknown> }): void;
};
