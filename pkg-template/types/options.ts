import type { AuthProvider } from "./auth-provider.js";
import type { ClientEvents, ClientSnapshot } from "./client-reports.js";
import type {
  CreateMessageRequestParams,
  CreateMessageResult,
  ElicitRequestFormParams,
  ElicitRequestURLParams,
  ElicitResult,
  Implementation,
  Progress,
  Root,
} from "./protocol.js";
import type { MaybePromise } from "./transport.js";

/**
 * Options of `connect()`. A capability is declared exactly when its callback or option is given.
 *
 * If a callback throws or its answer is invalid, the call rejects on a 2026-07-28 server. An older server is sent an
 * error with a fixed text and decides how the call ends, and the app gets a `warning`.
 *
 * `headers`, `fetch`, `auth` and the callbacks run in the async context of the call that needs them. Work that calls
 * share, such as reconnecting, runs in that of `connect()`.
 */
export interface ClientOptions {
  /** How the client names itself to the server. */
  clientInfo?: Implementation;
  /** Pins one revision. The default negotiates. */
  protocolVersion?: string;
  /**
   * Milliseconds of silence from the server before a call fails; 60,000. Time in a callback is not counted.
   *
   * Nor is the wait for a sign-in, or for a turn: a page sends at most 256 calls at a time to one origin. 2^31 - 1
   * or more counts as `Infinity`. Node's and Bun's own limit of five minutes is lifted, unless your `fetch` sends
   * the request to another URL.
   */
  timeout?: number;
  /**
   * Milliseconds that a process, socket or stream may be silent before it is probed; 30,000. `Infinity` is never.
   *
   * Two unanswered probes replace the connection, unless a call is waiting. One with a finite `timeout` is left to
   * end first, and one without gets twenty times this. A notification stream that is silent for that long is opened
   * again. Attempts to reconnect are at most 30 s apart.
   */
  keepAliveMs?: number;
  /** Aborts connecting. */
  signal?: AbortSignal;
  /** Changes any of the default limits. */
  limits?: Partial<Limits>;
  /** Extensions to declare, with their settings. */
  extensions?: Record<string, object>;
  /** Sent with every HTTP request, and never to another origin. */
  headers?: HeaderValues | (() => MaybePromise<HeaderValues>);
  /**
   * Every HTTP request goes through it, sign-in included.
   *
   * It may add a key, so only results that the server marks `public` are cached, and outside a browser no redirect
   * to another origin is followed.
   */
  fetch?: typeof fetch;
  /** Whether a browser sends cookies. */
  credentials?: RequestInit["credentials"];
  /** Signs requests in: `oauth()` from `mcp-wasm-client/auth`, or your own. */
  auth?: AuthProvider;
  /** Answers a server's request for a model completion. Throw a `denied` error to refuse. */
  onSampling?(
    request: CreateMessageRequestParams,
    context: HandlerContext,
  ): MaybePromise<CreateMessageResult>;
  /** Shows a form. Defaults are applied to the answer, which is validated before it is sent. */
  onElicitForm?(request: ElicitRequestFormParams, context: HandlerContext): MaybePromise<ElicitResult>;
  /**
   * Asks the user's consent to open a URL. The client never opens or fetches it.
   *
   * After an `accept` the request is repeated every few seconds until the user has finished, for up to
   * `limits.maxUrlWaitMs`. After a `decline`, a request that the server refused with error -32042 rejects with it.
   */
  onElicitUrl?(
    request: ElicitRequestURLParams & CheckedUrl,
    context: HandlerContext,
  ): MaybePromise<ElicitResult>;
  /** Whether `onSampling` can handle `tools` and `toolChoice`. */
  samplingTools?: boolean;
  /** The folders that the server may work in. Give `[]` to add them later with `setRoots()`. */
  roots?: Root[];
  /** Answers the requests of extensions, by method. */
  handlers?: Record<string, (params: object, context: HandlerContext) => MaybePromise<object>>;
  /** Listeners that are in place before the first request, so that they hear the handshake. */
  on?: { [E in keyof ClientEvents]?: (value: ClientEvents[E]) => void };
  /** Wraps each call that the app makes, once, whatever is retried or paged inside. For tracing, metrics and policy. */
  intercept?(
    request: InterceptedRequest,
    next: (request: InterceptedRequest) => Promise<unknown>,
  ): Promise<unknown>;
  /**
   * From `snapshot()`. Over Streamable HTTP, `connect()` then makes no request. One for another URL, or in an
   * unknown format, is ignored.
   *
   * Other transports still make a handshake, since without an HTTP status a changed server's refusal would look like
   * a tool's own error. A session that began with other callbacks is not taken up. If the notification stream is
   * needed, the first call waits up to half a second for it.
   */
  resume?: ClientSnapshot;
}

/** Whatever `new Headers()` takes: an object, a `Headers` or pairs. */
export type HeaderValues = NonNullable<RequestInit["headers"]>;

/** A call, as `intercept` sees it and passes it on. */
export interface InterceptedRequest {
  /** The wire's method, such as `"tools/call"`. */
  method: string;
  /** The params, as the app gave them. */
  params?: object;
}

/** What the client adds to a URL elicitation, whose `url` is https, or http on loopback. */
export interface CheckedUrl {
  /** The host, with its port, as a browser would resolve it. */
  host: string;
  /** Whether the host has non-ASCII letters, which can imitate another site's name. */
  punycode: boolean;
}

/** The second argument of a callback. */
export interface HandlerContext {
  /** Who asks, by the server's own account. */
  server?: Implementation;
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal;
  /**
   * The `tag` of the call that the request belongs to, where that is known.
   *
   * Before 2026-07-28, only Streamable HTTP says which call that is. On other transports it is known while just one
   * call is waiting.
   */
  call?: unknown;
}

/** The last argument of every call. */
export interface RequestOptions {
  /** Cancels the call, which rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Replaces the client's `timeout` for this call. */
  timeout?: number;
  /**
   * HTTP headers for this call alone, over the client's. Its result is neither cached nor taken from the cache.
   *
   * An `Authorization` header replaces `auth`. It is refused on a WebSocket, a process or a 2026-07-28 subscription,
   * where the call would run as someone else.
   */
  headers?: HeaderValues;
  /** Any value. A callback that this call causes gets it as `context.call`. */
  tag?: unknown;
  /** Awaited before a tool call goes out, if the tools may have changed since the call began. Throw to stop it. */
  beforeResend?(): MaybePromise<void>;
  /** Hears progress. For a task it also hears each change of status, with `task` set. */
  onProgress?(progress: Progress & { task?: TaskState }): void;
  /**
   * Called once if the call becomes a task. Keep `taskId` to use `resumeTask()` after a reload.
   *
   * On a 2025-11-25 server, a tool for which tasks are optional runs as one only if this is given.
   */
  onTask?(task: TaskState): void;
}

/** A long-running call on the server. */
export interface TaskState {
  taskId: string;
  status: "working" | "input_required" | "completed" | "failed" | "cancelled";
  statusMessage?: string;
}

/** Past a limit, the call fails with a `limit` error and the client stays usable. */
export interface Limits {
  /**
   * The size of one incoming message; 64 MiB. All pages of a list may take four times this.
   *
   * A WebSocket, an `EventSource` or your own transport hands over whole messages, which are then measured in
   * characters.
   */
  maxMessageBytes: number;
  /** How deeply an incoming message may nest; 512. */
  maxDepth: number;
  /** Pages in one list; 2,000. */
  maxPages: number;
  /** How often one call may be asked for input; 50. */
  maxInputRounds: number;
  /** The total time of one call, progress and callbacks included; 24 hours. */
  maxTotalTimeMs: number;
  /** How long a call waits, whatever `timeout` says, for a user who has accepted a link; 30 minutes. */
  maxUrlWaitMs: number;
  /** Requests from the server that are being answered at once; 256. */
  maxServerRequests: number;
  /**
   * The size of the result cache, from which the oldest entries leave; 32 MiB, and at most 20,000 results. 0 turns
   * it off.
   */
  maxCacheBytes: number;
  /** Notification streams that a browser holds to one origin, across tabs, unless it is known to use HTTP/2; 3. */
  maxStreamsPerOrigin: number;
}
