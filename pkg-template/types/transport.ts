import type { JSONRPCMessage } from "./protocol.js";

/** A value, or a promise of one. */
export type MaybePromise<T> = T | Promise<T>;

/** A channel for messages, in the official SDK's shape: transports written for it plug in unchanged. */
export interface Transport {
  /** Whether each request is an HTTP exchange of its own. `send()` then gets options, as from the official client. */
  readonly hasPerRequestStream?: boolean;
  /** Opens the channel. The handlers below are set before this is called. */
  start(): Promise<void>;
  /** Sends one message. */
  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void>;
  /** Closes the channel and releases what it holds. */
  close(): Promise<void>;
  /** Set by the client; call it with each message that arrives. */
  onmessage?(message: JSONRPCMessage): void;
  /** Set by the client. An error just before `onclose` is reported as the cause; any other is a warning. */
  onerror?(error: Error): void;
  /** Set by the client; call it when the channel has closed. */
  onclose?(): void;
  /** Told the revision once it is negotiated. */
  setProtocolVersion?(version: string): void;
  /** Told `limits.maxMessageBytes` before `start()`. */
  setMaxMessageBytes?(bytes: number): void;
}

/** What a transport with `hasPerRequestStream` is given with each message. */
export interface TransportSendOptions {
  /** The call's own headers, and `Mcp-Param-*`. */
  headers?: Readonly<Record<string, string>>;
  /** Aborted when the client hangs up on the reply. */
  requestSignal?: AbortSignal;
  /** Call it if the reply ends. */
  onRequestStreamEnd?(): void;
  /** A transport may know further options, which this client never sets. */
  [option: string]: unknown;
}

/** Makes a new transport each time that it is called, which lets the client reconnect. */
export type TransportFactory = () => MaybePromise<Transport>;
