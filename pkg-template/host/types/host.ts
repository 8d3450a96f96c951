import type { McpError } from "../../../src/js/error.js";
import type { CredentialStore } from "../../auth/types.js";
import type { Client } from "../../types/client.js";
import type { ClientOptions } from "../../types/options.js";
import type { CallToolResult, Prompt, Resource, ResourceTemplate, Tool } from "../../types/protocol.js";
import type { MaybePromise, TransportFactory } from "../../types/transport.js";
import type { ApprovalContext, ApprovalRequest, AuditEvent, CallOptions, PendingApproval } from "./calls.js";
import type { LocalServer, ServerConfig } from "./config.js";
import type { AnswerOptions, ModelFormat, ModelResults, ModelTools, ToolListOptions } from "./formats.js";
import type { AiSdkTool, AiSdkToolOptions, FunctionTool, FunctionToolOptions } from "./frameworks.js";

/** Options of `createHost()`. */
export interface HostOptions {
  /** By name. The name is shown to the model, in front of each tool's. */
  servers: Record<string, ServerConfig>;
  /**
   * Asked before a call is sent. "always" holds for that tool until its definition changes.
   *
   * A call runs only against the definition that was approved. If the tool changes or is switched off meanwhile, or
   * its server's new list cannot be had, the call fails without running.
   */
  approve(call: ApprovalRequest, context: ApprovalContext): MaybePromise<boolean | "always">;
  /**
   * Who is asking. A function is read in each call's async context, and gives `undefined` outside any user's request.
   * What the host remembers for one user is never used for another. Each has their own connection to a server with
   * a `url`, for the latest 256 users, and their own "always", which is kept in memory for the latest 1,000.
   *
   * Without it, users are told apart by their sign-in and by the headers that are sent, less those for tracing.
   * Outside a browser, a `fetch` or a `client` of your own hides those, and then nothing private is remembered.
   */
  user?: string | (() => MaybePromise<string | undefined>);
  /** `stdio` from `mcp-wasm-client/node`. Without it, a `command` server is reported and never started. */
  stdio?: (server: LocalServer) => TransportFactory;
  /** Options for `connect()`. A function is called for every attempt to connect. */
  clientOptions?: ClientOptions | ((server: string) => ClientOptions);
  /**
   * Milliseconds for which a slow server is waited for once another is ready; 2,500. It joins when it can.
   * While none is ready, `createHost()` waits four times as long.
   */
  patience?: number;
  /**
   * Keeps each server's tools, so that the next host has them at once, and need not start a `lazy` server.
   * A lazy server's tools are fetched again once they are a day old. It may hold session ids, but no header or token.
   *
   * It is never an authority: a call waits for the server's live list. A store that fails, or takes over a second,
   * costs only speed. In a browser, a session is stored as it begins, for up to 8 tabs. Elsewhere `close()` stores
   * it. A server's records go when it is removed or replaced, and at a sign-out. They are JSON, in format version 2.
   */
  cache?: CredentialStore;
  /**
   * Keeps "always" across restarts, bound to who is asking, the server's config and the tool's definition.
   *
   * A `transport` or a `client` is known by its name alone. The store is read before each call, so
   * `forgetApproval()` holds in every tab. If it fails, there is a `warning`, and the user is asked. Approvals go
   * when their server is removed or replaced, and at a sign-out. They are JSON in format version 2, with tool names
   * and SHA-256 digests.
   */
  approvals?: CredentialStore;
}

/**
 * Where a server stands. `idle` is a lazy server that has not been needed; its tools come from the cache.
 *
 * A `failed` server is tried again after about a second, and then twice as late each time, up to two minutes. A
 * fault that time cannot mend, such as a wrong config, is not retried.
 */
export type ServerStatus =
  "idle" | "connecting" | "connected" | "reconnecting" | "needs-auth" | "failed" | "disabled";

/** A snapshot of one server. */
export interface ServerState {
  name: string;
  status: ServerStatus;
  /** The cause of `failed` or `needs-auth`. */
  error?: McpError;
  /** With the changes made by `setServerEnabled()` and `setToolEnabled()`: store this to keep them. */
  config: ServerConfig;
}

/** A tool of a server that is connected, or whose tools are cached. */
export interface CatalogueEntry {
  /** What models call it, in every format. */
  name: string;
  server: string;
  tool: Tool;
  /** Whether the server's filters let it through. */
  enabled: boolean;
  /** False for a tool that is meant only for an MCP App. */
  forModel: boolean;
  /** Whether an "always" holds. */
  alwaysAllowed: boolean;
}

/** Narrows a list of tools. */
export interface ToolQuery {
  /** Ranks by relevance to this text, such as the user's last message. Tools that do not match come last. */
  query?: string;
  /** At most this many. */
  limit?: number;
}

/**
 * A call that does not come from the model.
 *
 * For an MCP App's call, take `server` from your own record of the app, and never from its message.
 */
export interface DirectCall {
  server: string;
  /** The server's own name for the tool. */
  name: string;
  arguments?: Record<string, unknown>;
  /** Sent as the request's `_meta`, over that of the options. */
  _meta?: Record<string, unknown>;
  /** `app` may call only tools that are visible to apps, and `user` only those that the model sees; `user`. */
  origin?: "app" | "user";
  /** Kept from `onCall`. The call then follows that task, and is neither asked about nor sent again. */
  taskId?: string;
}

/** An item, with the name of the server that has it. */
export type FromServer<T> = T & { server: string };

/** What `Host.on()` can listen to. */
export interface HostEvents {
  /** A server was added, or its status or config changed. */
  status: ServerState;
  /** A server was removed. */
  removed: { server: string };
  /** The catalogue changed. */
  toolsChanged: { server: string };
  /** `resources()` or `resourceTemplates()` may give something else now. */
  resourcesChanged: { server: string };
  /** `prompts()` may give something else now. */
  promptsChanged: { server: string };
  /** A call ended, allowed or not. */
  audit: AuditEvent;
  /** Something was tolerated: a client's warning, a list that failed, a listener that threw. */
  warning: { server?: string; error: McpError };
}

/**
 * Many servers behind one model.
 *
 * A list is fetched again when its server announces a change. It is also fetched when it is wanted and old: after 30
 * seconds, or 5 minutes if the server announces changes, or its `ttlMs` if that is longer. A slow listing is
 * waited for up to 2.5 seconds, or 10 if no server has any items yet. The last list is then used.
 */
export interface Host extends AsyncDisposable {
  /** What goes in the `tools` field of that API's request. */
  tools<F extends ModelFormat>(format: F, options?: ToolListOptions): Promise<ModelTools[F][]>;
  /** The `tools` of the AI SDK's `generateText()` and `streamText()`. */
  tools(format: "ai-sdk", options?: AiSdkToolOptions): Promise<Record<string, AiSdkTool>>;
  /** Plain functions with a JSON Schema, for any other framework. */
  tools(format: "functions", options?: FunctionToolOptions): Promise<FunctionTool[]>;
  /**
   * From the model's response to what must be appended to the conversation; `[]` if it called nothing. Calls
   * run in parallel. One that fails, or that the response says was cut off, becomes an error for the model.
   */
  runToolCalls<F extends ModelFormat>(
    format: F,
    turn: unknown,
    options?: CallOptions & AnswerOptions,
  ): Promise<ModelResults[F][]>;
  /**
   * For a system prompt: what each server said of its use, marked as its words and under its name. Idle servers count
   * too. It has at most 8,000 characters of one server's and 32,000 of all, and is empty if none said anything.
   */
  instructions(): Promise<string>;
  /** The calls of a turn that `approve` would be asked about. Nothing is run. */
  pendingApprovals(format: ModelFormat, turn: unknown, options?: CallOptions): Promise<PendingApproval[]>;
  /** Runs one tool through validation, consent and audit. A refusal rejects with a `denied` error. */
  callTool(call: DirectCall, options?: CallOptions): Promise<CallToolResult>;

  /**
   * Every tool known at this moment, hidden and switched-off ones included. This and `client()` cannot wait, so
   * outside a browser they give nothing of a user's if `user` is async.
   */
  catalogue(options?: ToolQuery): CatalogueEntry[];
  /** Switches a tool on or off by changing its server's filters. */
  setToolEnabled(server: string, tool: string, enabled: boolean): void;
  /** Withdraws "always" from one tool, or from all of a server's. Without `user`, it does so for all callers. */
  forgetApproval(server: string, tool?: string): void;

  /** The resources of all connected servers. Read one through `client(server)`. */
  resources(): Promise<FromServer<Resource>[]>;
  /** The resource templates of all connected servers. */
  resourceTemplates(): Promise<FromServer<ResourceTemplate>[]>;
  /** The prompts of all connected servers. Fill one through `client(server)`. */
  prompts(): Promise<FromServer<Prompt>[]>;

  /** Every server in the order added, as it stands for whoever added it. It is the same array until something in it changes. */
  servers(): readonly ServerState[];
  /** Resolves once no server is `connecting`. */
  settled(): Promise<void>;
  /** Adds or replaces a server. Resolves once it has connected or failed to. */
  addServer(name: string, config: ServerConfig): Promise<ServerState>;
  /** Closes a server's client and forgets the server, in `cache` and `approvals` too. */
  removeServer(name: string): Promise<void>;
  /** Switches a server on or off. Resolves once it has connected, failed to, or closed. */
  setServerEnabled(name: string, enabled: boolean): Promise<ServerState>;
  /** Connects afresh, or starts a lazy server. Resolves once the server has connected or failed to. */
  reconnect(name: string): Promise<ServerState>;
  /** The client of a connected server. Calls made on it pass no consent and no audit. */
  client(server: string): Client | undefined;

  /** Adds a listener and returns the function that removes it. */
  on<E extends keyof HostEvents>(event: E, listener: (value: HostEvents[E]) => void): () => void;
  /** Closes every client. */
  close(): Promise<void>;
}
