import type { Result } from "./common.js";

/** Pairs a response with its request. */
export type RequestId = string | number;

/** A message that expects no answer. */
export type JSONRPCNotification = {
  jsonrpc: "2.0";
  /** What happened or is asked for, such as `notifications/progress`. */
  method: string;
  /** The method's arguments. */
  params?: { [key: string]: unknown };
};

/** A message that expects an answer. */
export type JSONRPCRequest = JSONRPCNotification & {
  /** Repeated in the response. */
  id: RequestId;
};

/** The answer to a request that succeeded. */
export type JSONRPCResultResponse = {
  jsonrpc: "2.0";
  /** The request's id. */
  id: RequestId;
  /** What the method returned. */
  result: Result;
};

/** The answer to a request that failed. */
export type JSONRPCErrorResponse = {
  jsonrpc: "2.0";
  /** The request's id, unless the request could not be read. */
  id?: RequestId;
  /** These fields reappear on the `McpError`, whose kind is `rpc`. */
  error: { code: number; message: string; data?: unknown };
};

/** Either answer to a request. */
export type JSONRPCResponse = JSONRPCResultResponse | JSONRPCErrorResponse;

/** Anything that a transport carries. */
export type JSONRPCMessage = JSONRPCRequest | JSONRPCNotification | JSONRPCResponse;
