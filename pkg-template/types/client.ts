import type { ClientEvents, ClientSnapshot } from "./client-reports.js";
import type { RequestOptions } from "./options.js";
import type * as wire from "./protocol.js";

export type { ClientEvents, ClientSnapshot };

/** The arguments and the `structuredContent` of a server's tools, by name. They are types only, and check nothing. */
export type ToolTypes<Name extends PropertyKey = string> = Record<Name, { input: object; output?: unknown }>;

/** The params of a call of one tool. Its `arguments` may be left out if all of them are optional. */
export type ToolCallParams<
  Tools extends ToolTypes<keyof Tools>,
  Name extends keyof Tools,
> = string extends keyof Tools
  ? wire.CallToolRequestParams
  : Omit<wire.CallToolRequestParams, "name" | "arguments"> & { name: Name } & (Record<
        string,
        never
      > extends Tools[Name]["input"]
        ? { arguments?: Tools[Name]["input"] }
        : { arguments: Tools[Name]["input"] });

/** The result of one tool. A result with `isError` may lack `structuredContent`. */
export type ToolCallResult<
  Tools extends ToolTypes<keyof Tools>,
  Name extends keyof Tools,
> = string extends keyof Tools
  ? wire.CallToolResult
  : { [Key in keyof wire.CallToolResult as Exclude<Key, "structuredContent">]: wire.CallToolResult[Key] } & {
      structuredContent?: Tools[Name]["output"];
    };

/** A connection to one server. Methods take the wire's params and give the wire's results. */
// biome-ignore lint/suspicious/noExplicitAny: no other default lets a client with typed tools pass as a `Client`.
export interface Client<Tools extends ToolTypes<keyof Tools> = any> extends AsyncDisposable {
  /** The negotiated revision. */
  readonly protocolVersion: string;
  /** The server's own account of itself. */
  readonly serverInfo?: wire.Implementation;
  /** What the server offers. */
  readonly capabilities: wire.ServerCapabilities;
  /** The server's advice to a model. */
  readonly instructions?: string;
  /** `reconnecting` means that the server cannot be reached, and that the client keeps trying. */
  readonly status: "connected" | "reconnecting" | "closed";

  /** Without a cursor, returns every page. A broken tool is left out, with a warning. */
  listTools(params?: wire.PaginatedRequestParams, options?: RequestOptions): Promise<wire.ListToolsResult>;
  /** Resolves with the final result, through input rounds and tasks, checked against `outputSchema`. */
  callTool<Name extends keyof Tools & string>(
    params: ToolCallParams<Tools, Name>,
    options?: RequestOptions,
  ): Promise<ToolCallResult<Tools, Name>>;
  /** Follows a task that `onTask` reported earlier. With the tool's `name`, the result is checked too. */
  resumeTask(
    params: { taskId: string; name?: string },
    options?: RequestOptions,
  ): Promise<wire.CallToolResult>;
  /** Without a cursor, returns every page. */
  listResources(
    params?: wire.PaginatedRequestParams,
    options?: RequestOptions,
  ): Promise<wire.ListResourcesResult>;
  /** Without a cursor, returns every page. Fill a template with `expandUriTemplate()`. */
  listResourceTemplates(
    params?: wire.PaginatedRequestParams,
    options?: RequestOptions,
  ): Promise<wire.ListResourceTemplatesResult>;
  /** Reads one resource. */
  readResource(
    params: wire.ReadResourceRequestParams,
    options?: RequestOptions,
  ): Promise<wire.ReadResourceResult>;
  /** Asks for `resourceUpdated` events. The subscription survives reconnects. */
  subscribeResource(params: { uri: string }, options?: RequestOptions): Promise<wire.EmptyResult>;
  /** Ends a subscription. */
  unsubscribeResource(params: { uri: string }, options?: RequestOptions): Promise<wire.EmptyResult>;
  /** Without a cursor, returns every page. */
  listPrompts(
    params?: wire.PaginatedRequestParams,
    options?: RequestOptions,
  ): Promise<wire.ListPromptsResult>;
  /** Fills in one prompt. */
  getPrompt(params: wire.GetPromptRequestParams, options?: RequestOptions): Promise<wire.GetPromptResult>;
  /** Suggests values for an argument of a prompt or a resource template. */
  complete(params: wire.CompleteRequestParams, options?: RequestOptions): Promise<wire.CompleteResult>;

  /** Sends any other request. A method that the client does not know is never sent twice. */
  request(request: { method: string; params?: object }, options?: RequestOptions): Promise<unknown>;
  /** Resolves if the server answers. */
  ping(options?: RequestOptions): Promise<void>;
  /** Asks for `log` events at this level and above. The level survives reconnects. */
  setLoggingLevel(level: wire.LoggingLevel): Promise<void>;
  /** Replaces the roots. The client must have been given the `roots` option. */
  setRoots(roots: wire.Root[]): Promise<void>;

  /** `modern` from 2026-07-28 on. Helpers written for the official client ask this, such as LangChain's. */
  getProtocolEra(): "modern" | "legacy";

  /** Adds a listener and returns the function that removes it. Listening is what opens a stream. */
  on<E extends keyof ClientEvents>(event: E, listener: (value: ClientEvents[E]) => void): () => void;
  /** What the client knows of the server and its tools, for the `resume` option of the next `connect()`. */
  snapshot(): ClientSnapshot;
  /**
   * Rejects pending calls, ends the session and releases everything. Tasks go on running on the server.
   * With `keepSession`, the session is left for a client that resumes it.
   */
  close(options?: { keepSession?: boolean }): Promise<void>;
}
