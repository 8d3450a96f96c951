// Node's and Bun's fetch give up after five minutes of silence, whatever the app's own timeout is. Bun has an
// option for that. Node's options would not survive a custom fetch that copies `init`, or would replace its own
// dispatcher, so the limits are taken off each request as Node announces it.

/**
 * How many requests to each URL await their response.
 * @type {Map<string, number>}
 */
const awaited = new Map();

/** @type {(message: any) => void} */
function liftLimits({ request }) {
  if (awaited.has(request.origin + request.path)) request.headersTimeout = request.bodyTimeout = 0;
}

/** @type {(url: string, change: number) => void} */
function countAwaited(url, change) {
  const count = (awaited.get(url) ?? 0) + change;
  const diagnostics = globalThis.process.getBuiltinModule?.("node:diagnostics_channel");
  const requests = diagnostics?.channel("undici:request:create");
  if (awaited.size === 0) requests?.subscribe(liftLimits);
  if (count > 0) awaited.set(url, count);
  else awaited.delete(url);
  if (awaited.size === 0) requests?.unsubscribe(liftLimits);
}

/**
 * `fetch`, or a custom one, with no limit on silence.
 * @type {(custom: typeof fetch | undefined, url: string, init: RequestInit) => Promise<Response>}
 */
export function send(custom, url, init) {
  const request = custom ?? fetch;
  const versions = globalThis.process?.versions;
  if (versions?.bun) return request(url, Object.assign(init, { timeout: false }));
  if (!versions?.node) return request(url, init);
  countAwaited(url, 1);
  return new Promise((resolve) => resolve(request(url, init))).finally(() => countAwaited(url, -1));
}

/** @type {(headers: HeadersInit) => Record<string, string>} */
export function normalize(headers) {
  // `Headers` would read either as none, and the request would go out as someone else.
  if (typeof headers === "function" || headers instanceof Promise) throw new TypeError();
  return Object.fromEntries(new Headers(headers));
}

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
