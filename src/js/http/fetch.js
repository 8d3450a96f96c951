// Node's and Bun's fetch give up after five minutes of silence, whatever the app's own timeout is. Bun has an
// option for that. Node's options would not survive a custom fetch that copies `init`, or would replace its own
// dispatcher, so the limits are taken off each request as Node announces it.

/**
 * The client's requests that Node may yet announce, by {@link signature}.
 * @type {Map<string, Set<{ mayRepeat: boolean }>>}
 */
const expected = new Map();

/** @type {() => import("node:diagnostics_channel").Channel | undefined} */
const announcements = () =>
  globalThis.process.getBuiltinModule?.("node:diagnostics_channel").channel("undici:request:create");

/**
 * Tells the client's requests from those that the app makes to the same URL.
 * @type {(method: unknown, url: string, header: (name: string) => unknown) => string}
 */
const signature = (method, url, header) =>
  [method, url, ...["accept", "mcp-session-id", "mcp-method", "mcp-name"].map(header)].join("\n");

/** @type {(message: any) => void} */
function liftLimits({ request }) {
  const { method, origin, path, headers } = request;
  /** @type {(name: string) => unknown} Names and values alternate. */
  const header = (name) => headers[headers.indexOf(name) + 1 || -1];
  const requests = expected.get(signature(method, origin + path, header));
  const [first] = requests ?? [];
  if (!first) return;
  request.headersTimeout = request.bodyTimeout = 0;
  if (!first.mayRepeat) requests?.delete(first);
}

/**
 * Gives the function that ends the wait. A custom `fetch` may send a request more than once.
 * @type {(url: string, init: RequestInit, mayRepeat: boolean) => () => void}
 */
function expect(url, init, mayRepeat) {
  const headers = /** @type {Record<string, string> | undefined} */ (init.headers);
  const key = signature(init.method, url, (name) => headers?.[name]);
  const request = { mayRepeat };
  const requests = expected.get(key) ?? new Set();
  if (expected.size === 0) announcements()?.subscribe(liftLimits);
  expected.set(key, requests.add(request));
  return () => {
    requests.delete(request);
    if (expected.get(key)?.size === 0) expected.delete(key);
    if (expected.size === 0) announcements()?.unsubscribe(liftLimits);
  };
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
  const done = expect(url, init, custom !== undefined);
  return new Promise((resolve) => resolve(request(url, init))).finally(done);
}

/** @type {(headers: HeadersInit) => Record<string, string>} */
export function normalize(headers) {
  // `Headers` would read either as none, and the request would go out as someone else.
  if (typeof headers === "function" || headers instanceof Promise) throw new TypeError();
  return Object.fromEntries(new Headers(headers));
}

/** @type {(response: Response, name: string) => string | undefined} */
export const header = (response, name) => response.headers.get(name)?.toString();

/** @type {(challenge: string) => Response} A header cannot hold every character. */
export const unauthorized = (challenge) =>
  new Response(null, { status: 401, headers: { "www-authenticate": challenge.replace(/[^ -~]/g, "?") } });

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
