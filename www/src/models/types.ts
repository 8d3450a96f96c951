// What the page needs of a model API.
import type { CreateMessageRequestParams, CreateMessageResult } from "mcp-wasm-client";
import type { ModelFormat, ReplyEnding } from "mcp-wasm-client/host";

export interface Endpoint {
  baseUrl: string;
  /** The model. */
  name: string;
  key: string;
}

export interface ReplyOptions {
  /** Never an empty list, which some APIs refuse. */
  tools?: unknown[];
  /** The system prompt. */
  instructions?: string;
  /** The same for every request of a conversation. */
  cacheKey: string;
  signal: AbortSignal;
  /** `block` tells apart the texts of a reply that has several. */
  onText(delta: string, block?: unknown): void;
  onThinking(): void;
}

export interface ModelReply {
  /** Only the calls of a `complete` reply may run. */
  ending: ReplyEnding;
  /** What to append to the conversation. */
  messages: unknown[];
  /** What to give to `runToolCalls()`. */
  turn: unknown;
}

/** Messages are in the vendor's own format, which the host reads and writes too. */
export interface Provider {
  format: ModelFormat;
  listModels(): Promise<string[]>;
  message(role: "user" | "assistant", text: string): unknown;
  /** For an API that accepts its earlier thinking only after the same model, tools and messages. */
  withoutThinking?(messages: unknown[]): unknown[];
  reply(messages: unknown[], options: ReplyOptions): Promise<ModelReply>;
  sample(request: CreateMessageRequestParams, signal: AbortSignal): Promise<CreateMessageResult>;
}
