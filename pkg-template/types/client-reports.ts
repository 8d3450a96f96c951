// What a client tells of itself. Both `Client` and its options name these.
import type { McpError } from "../../src/js/error.js";
import type * as wire from "./protocol.js";

/**
 * JSON from `snapshot()`. It may hold a session id, so keep it as you would a cookie. Its other fields are private.
 *
 * It is in format version 1. It has no header or token, and only a digest of the URL's path and query.
 */
export interface ClientSnapshot {
  /** The format. */
  version: number;
  /** The negotiated revision. */
  protocolVersion: string;
  [field: string]: unknown;
}

/**
 * What `on()` can listen to.
 *
 * Over HTTP, the notification stream is opened only once something needs it. One that drops is opened again, and the
 * three list events then fire. On 2026-07-28 each stream takes up to 128 subscriptions, but a browser's client keeps
 * to one stream.
 */
export interface ClientEvents {
  /** The tools changed, or may have while the client could not hear. */
  toolsChanged: undefined;
  /** The prompts changed, or may have. */
  promptsChanged: undefined;
  /** The resources changed, or may have. */
  resourcesChanged: undefined;
  /** A subscribed resource changed. */
  resourceUpdated: { uri: string };
  /** The user finished at a URL that `onElicitUrl` showed. Only 2025-11-25 servers say so. */
  elicitationComplete: { elicitationId: string };
  /** A log message from the server. */
  log: wire.LoggingMessageNotificationParams;
  /** A notification that no other event covers, such as an extension's. */
  notification: { method: string; params?: object };
  /**
   * `protocolVersion`, `serverInfo`, `capabilities` or `instructions` has a new value, since the server was replaced.
   * A client that began from a snapshot finds that out in the background.
   */
  serverChanged: undefined;
  /** The new `status`. */
  status: "connected" | "reconnecting" | "closed";
  /** Something was tolerated. The first listener also hears the last few from before it was added. */
  warning: McpError;
  /** Every JSON-RPC message, for debugging. */
  message: { direction: "in" | "out"; message: wire.JSONRPCMessage };
}
