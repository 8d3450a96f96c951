// The class lives beside the Rust that makes its instances, so that every wasm module shares it.

/**
 * What caused an {@link McpError}.
 * @typedef {"rpc" | "timeout" | "closed" | "network" | "cors" | "http" | "auth" | "protocol" | "validation"
 *   | "limit" | "unsupported" | "usage" | "denied" | "internal"} McpErrorKind
 */

/** The only error that this package throws. An aborted call rejects with its signal's reason instead. */
export class McpError extends Error {
  /**
   * @param {McpErrorKind} kind
   * @param {string} message
   * @param {{ code?: number, data?: unknown, status?: number, cause?: unknown, method?: string, tool?: string,
   *   server?: string, mayHaveRun?: boolean }} [details]
   */
  constructor(kind, message, details = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.name = "McpError";
    /** The cause, for code to branch on. */
    this.kind = kind;
    /** The code of a JSON-RPC error. */
    this.code = details.code;
    /** The data of a JSON-RPC error, or the details of a `validation` error. */
    this.data = details.data;
    /** The status of an HTTP error. */
    this.status = details.status;
    /** The method of the call that failed, such as `"tools/call"`. */
    this.method = details.method;
    /** The tool that was called. */
    this.tool = details.tool;
    /** The server's URL without its query, or else its name. */
    this.server = details.server;
    /**
     * Whether the server may have run the tool, so that calling it again could do its work twice. It is `false` for a
     * call that never left or was turned away, and for a list or a read, which is always safe to repeat.
     */
    this.mayHaveRun = details.mayHaveRun ?? false;
  }
}

/** @type {(kind: McpErrorKind, message: string, details: object) => McpError} */
export const newError = (kind, message, details) => new McpError(kind, message, details);

/** @type {(value: unknown) => boolean} */
export function isError(value) {
  try {
    return value instanceof McpError;
  } catch {
    return false;
  }
}
