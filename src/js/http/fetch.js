/** @typedef {{ dispatch(options: object, handler: object): boolean, isMockActive?: boolean }} Dispatcher */

/** @type {() => Dispatcher} */
const usualDispatcher = () => Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1"));

// Node's and Bun's fetch give up after five minutes of silence, whatever the app's own timeout is.
const dispatcher = {
  dispatch: (/** @type {object} */ options, /** @type {object} */ handler) =>
    usualDispatcher().dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  get isMockActive() {
    return usualDispatcher().isMockActive;
  },
};

/**
 * `fetch`, or a custom one, with no limit on silence.
 * @type {(custom: typeof fetch | undefined, url: string, init: RequestInit) => Promise<Response>}
 */
export function send(custom, url, init) {
  // Node makes its dispatcher when one of these classes is first used.
  if (globalThis.process?.versions?.node && Headers && (usualDispatcher() || process.versions.bun)) {
    // Not enumerable, so that a custom fetch which spreads `init` keeps a dispatcher of its own.
    Object.defineProperties(init, {
      dispatcher: { value: dispatcher, writable: true },
      timeout: { value: false, writable: true },
    });
  }
  return (custom ?? fetch)(url, init);
}

/** @type {(headers: HeadersInit) => Record<string, string>} */
export const normalize = (headers) => Object.fromEntries(new Headers(headers));

/** @type {(response: Response, name: string) => string | undefined} */
export const header = (response, name) => response.headers.get(name)?.toString();

/**
 * The bytes that a stream's reader gave, which may be from another realm; `undefined` at the end.
 * @type {(result: ReadableStreamReadResult<unknown>) => Uint8Array | undefined}
 */
export function chunkOf({ done, value }) {
  if (done) return;
  if (!ArrayBuffer.isView(value)) throw new TypeError("The response's body gave something other than bytes");
  return value instanceof Uint8Array
    ? value
    : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
