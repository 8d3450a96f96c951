import type { MaybePromise } from "./transport.js";

/** An HTTP request that is about to go to an MCP server. */
export interface AuthRequest {
  /** The URL that was given to `connect()`. */
  serverUrl: string;
  /** Where this request goes. It is always on the origin of `serverUrl`. */
  url: string;
  /** The HTTP method. */
  method: string;
  /** The client's `fetch` option, if it has one. Sign-in requests must go through it. */
  fetch?: typeof fetch;
  /** What the client's `headers` option gave, by lower-case name. They may go to the origin of `serverUrl` only. */
  headers?: Record<string, string>;
}

/**
 * A request that the server answered with 401 or 403. A failed tool result with `_meta["mcp/www_authenticate"]`
 * is shown as a 401 with that challenge, once for each call.
 */
export interface AuthChallenge extends AuthRequest {
  /** The refusal. Its body has been read; its status and headers remain. */
  response: Response;
  /** The headers that `token()` supplied for the refused request, by lower-case name. */
  sent: Record<string, string>;
  /** 1 for this request's first refusal. The client gives up after 4. */
  attempt: number;
  /** False for a request that no call is waiting on: refresh, but do not involve the user. */
  interactive: boolean;
  /** Aborted when the request is no longer wanted. */
  signal: AbortSignal;
}

/** Supplies credentials. An app with its own tokens needs only `{ token: () => myToken }`. */
export interface AuthProvider {
  /** A bearer token, or the headers to add, or nothing while signed out. Called for every request. */
  token(request: AuthRequest): MaybePromise<string | Record<string, string> | undefined>;
  /**
   * Gets new credentials, after which the request is repeated. Return `false` to report the refusal instead.
   * Time spent here does not count against `timeout`.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: most providers return nothing
  onUnauthorized?(challenge: AuthChallenge): MaybePromise<boolean | void>;
  /** Sees every response, for schemes that carry a nonce in one. It must not read the body. */
  onResponse?(request: AuthRequest, response: Response): void;
  /**
   * Names whose credentials `token()` gives for this server, in the caller's async context: the same after a refresh,
   * different for another account, and `undefined` while signed out. A host keeps what it remembers apart by it.
   * It must reject if it cannot tell.
   */
  signInId?(server: string | URL): MaybePromise<string | undefined>;
}
