import type { McpError } from "../../../src/js/error.js";
import type { RequestOptions, TaskState } from "../../types/options.js";
import type { CallToolResult, Progress, Tool } from "../../types/protocol.js";
import type { MaybePromise } from "../../types/transport.js";

/** Who wants a tool to run: the model, an MCP App, or the user through a form. */
export type CallOrigin = "model" | "app" | "user";

/** A call that waits for consent. Its arguments match the tool's schema. */
export interface ApprovalRequest {
  server: string;
  tool: Tool;
  arguments: Record<string, unknown>;
}

/** The second argument of `approve`. */
export interface ApprovalContext {
  /** The call's `id` in `onCall` and in the audit event. */
  id: string;
  origin: CallOrigin;
  /** The `id` of the script that made the call. */
  parent?: string;
  /** The same in any process for this call, with these arguments, of this definition. */
  fingerprint: string;
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** A call that `approve` would be asked about. It is JSON. */
export interface PendingApproval extends ApprovalRequest, Pick<ApprovalContext, "id" | "fingerprint"> {}

/** The `call` in the context of a client's callback, such as `onElicitForm`, during one of the host's calls. */
export interface HostCallTag {
  /** The call's `id` in `onCall`. */
  id: string;
  server: string;
  /** The server's own name for the tool. */
  name: string;
  /** The `tag` in the call's options. */
  tag?: unknown;
}

/**
 * How consent was settled. `approved`, `always` and `denied` are answers of `approve`; `remembered` is an
 * earlier "always"; `trusted` is a read-only tool of a trusted server; `none` means that it never came to that.
 */
export type CallDecision = "approved" | "always" | "remembered" | "trusted" | "denied" | "none";

/** How a call ended. `tool-error` is a result with `isError`; `failed` is any other error. */
export type CallOutcome =
  "ok" | "tool-error" | "unknown-tool" | "invalid-arguments" | "denied" | "failed" | "cancelled";

/** One call as a UI shows it. Each update is a new object. */
export interface CallState {
  /** The model's id for the call, or one made up by the host. */
  id: string;
  /** The name that the caller used. */
  name: string;
  origin: CallOrigin;
  /** The `id` of the script that made the call. */
  parent?: string;
  /** Once the call has become a task. Keep it, and pass it in `tasks` to take the call up again after a reload. */
  taskId?: string;
  /** Absent if the name is unknown. */
  server?: string;
  tool?: Tool;
  /** Parsed; the model's own text if it is not JSON. */
  arguments: unknown;
  status: "approving" | "running" | "done";
  /** The latest progress. */
  progress?: Progress & { task?: TaskState };
  /** Once `done`. */
  outcome?: CallOutcome;
  /** The server's result, untouched: images, `structuredContent` and `_meta` are all there. */
  result?: CallToolResult;
  /** Why there is no result. Absent if the call was cancelled. */
  error?: McpError;
  /** Stops this call alone. The rest of its turn goes on, and the model is told that the user stopped it. */
  cancel(): void;
}

/** Options of `runToolCalls()` and `callTool()`. */
export interface CallOptions extends Omit<RequestOptions, "beforeResend"> {
  /** Sent as the `_meta` of each request. */
  _meta?: Record<string, unknown>;
  /** Asked in place of the host's `approve`. */
  approve?(call: ApprovalRequest, context: ApprovalContext): MaybePromise<boolean | "always">;
  /** Hears every step of each call. The last has the status `done`. */
  onCall?(call: CallState): void;
  /** Task ids by call id, kept from `onCall`. Such a call follows its task, and is neither asked about nor sent again. */
  tasks?: Record<string, string>;
}

/** The record of one call, allowed or not. */
export interface AuditEvent {
  id: string;
  origin: CallOrigin;
  /** The `id` of the script that made the call. */
  parent?: string;
  /** The task that the call became, or followed. */
  taskId?: string;
  /** Absent if the name is unknown. */
  server?: string;
  /** The server's name for the tool, or the caller's if it is unknown. */
  tool: string;
  arguments: unknown;
  decision: CallDecision;
  outcome: CallOutcome;
  /** Milliseconds from start to end, the wait for consent included. */
  duration: number;
  error?: McpError;
}
