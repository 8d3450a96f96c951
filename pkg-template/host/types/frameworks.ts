import type { CallToolResult } from "../../types/protocol.js";
import type { MaybePromise } from "../../types/transport.js";
import type { CallOptions, PendingApproval } from "./calls.js";
import type { ContentOptions, ToolListOptions } from "./formats.js";

/** Options of `tools("functions")`: which tools, and the options of every call that is made through them. */
export interface FunctionToolOptions extends ToolListOptions, ContentOptions, CallOptions {}

/** Options of `tools("ai-sdk")`. */
export interface AiSdkToolOptions extends FunctionToolOptions {
  /**
   * For a backend. A call that `approve` would be asked about is given to this, and ends the response with the
   * SDK's approval request. `approve` is asked in the later request that brings the user's yes.
   */
  onApprovalNeeded?(call: PendingApproval): MaybePromise<unknown>;
}

/** A piece of what a model should read. `data` is base64. */
export type ModelContent =
  { type: "text"; text: string } | { type: "image" | "file"; data: string; mimeType: string };

/** An item of `tools("functions")`. */
export interface FunctionTool {
  name: string;
  description: string;
  /** JSON Schema that any of the four model APIs accepts. */
  parameters: { type: "object"; properties: Record<string, object>; [keyword: string]: unknown };
  /**
   * Runs the tool as a model's call, with its arguments as an object or as the JSON that it wrote. A refusal or a failure gives a result with `isError`, which tells the model
   * why. It rejects only when `signal` aborts or the host is closed.
   */
  execute(args: object | string, options?: { id?: string; signal?: AbortSignal }): Promise<CallToolResult>;
  /** The text and images of a result, with its `structuredContent` and resources as text. */
  toContent(result: CallToolResult): ModelContent[];
}

/** A value of `tools("ai-sdk")`. It is assignable to the SDK's `Tool`. */
export interface AiSdkTool {
  type: "dynamic";
  description: string;
  strict: false;
  inputSchema: {
    jsonSchema: object;
    "~standard": { version: 1; vendor: string; validate(value: unknown): { value: unknown } };
  };
  needsApproval?(
    input: unknown,
    options: { toolCallId: string; messages: readonly { role: string; content: unknown }[] },
  ): Promise<boolean>;
  execute(
    input: unknown,
    options?: {
      toolCallId?: string;
      abortSignal?: AbortSignal;
      messages?: readonly { role: string; content: unknown }[];
    },
  ): Promise<CallToolResult>;
  toModelOutput(options: { output: CallToolResult }):
    | { type: "text" | "error-text"; value: string }
    | {
        type: "content";
        value: (
          | { type: "text"; text: string }
          | { type: "file"; mediaType: string; data: { type: "data"; data: string } }
        )[];
      };
}
