// The relay's end in the page.
import { McpError } from "../../src/js/error.js";
import { isHttp, outcomeOf, type RequestHead, unwrapReply, wrapRequest } from "./envelope.js";

const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const BODILESS_STATUSES = [204, 205, 304];
/** What a gateway says when it is overloaded or out of patience, or the request is too large. */
const isGatewayStatus = (status: number) =>
  [408, 413, 429, 431].includes(status) || (status >= 502 && status < 600);

interface Relay {
  url: string | URL;
  /** Whether it has been seen at that address, which is then not what is wrong. */
  hasAnswered: boolean;
}

interface Outgoing extends RequestHead {
  body: ReadableStream | ArrayBuffer | null;
}

/**
 * A `fetch` that goes through the {@link createRelay} handler at `relayUrl`, which is on the page's own origin.
 * Give it as the `fetch` option of `connect()` and of `oauth()`.
 */
export function relayFetch(relayUrl: string | URL): typeof fetch {
  const relay = { url: relayUrl, hasAnswered: false };
  const relayed: typeof fetch = async (input, init) => {
    const request = new Request(input, init);
    // Not `request.signal`, which stops following the caller's once `request` has been collected.
    const signal = init?.signal ?? (input instanceof Request ? input.signal : null);
    let outgoing = await readRequest(request, init?.body);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await exchange(relay, outgoing, signal);
      const location = REDIRECT_STATUSES.includes(response.status) && response.headers.get("location");
      if (!location || request.redirect === "manual") {
        return Object.defineProperties(response, {
          url: { value: outgoing.url.href },
          redirected: { value: redirects > 0 },
        });
      }
      await response.body?.cancel();
      if (request.redirect === "error") throw new TypeError("The server answered with a redirect.");
      outgoing = afterRedirect(outgoing, response.status, location);
    }
    throw new TypeError("The server answered with too many redirects.");
  };
  // Tells the client whose connections its streams take up, of which a browser has only six over HTTP/1.1.
  return Object.assign(relayed, { via: `${relayUrl}` });
}

async function readRequest(request: Request, given: RequestInit["body"]): Promise<Outgoing> {
  const { url, method, headers } = request;
  const head = { url: new URL(url), method, headers };
  if (method === "GET" || method === "HEAD") return { ...head, body: null };
  if (given instanceof ReadableStream) return { ...head, body: given };
  // Browsers upload a stream only over HTTP/2, so nothing else is made into one.
  const body = await request.arrayBuffer();
  return { ...head, body, length: `${body.byteLength}` };
}

/** The rules are those of `fetch`. */
function afterRedirect(previous: Outgoing, status: number, location: string): Outgoing {
  const url = new URL(location, previous.url);
  if (!isHttp(url)) throw new TypeError("The server redirected to an address that is not http or https.");
  const headers = new Headers(previous.headers);
  if (url.origin !== previous.url.origin) headers.delete("authorization");
  const becomesGet = status === 303 ? previous.method !== "HEAD" : status < 303 && previous.method === "POST";
  if (!becomesGet) return { ...previous, url, headers };
  headers.delete("content-type");
  return { url, method: "GET", headers, body: null };
}

async function exchange(relay: Relay, outgoing: Outgoing, signal: AbortSignal | null) {
  const init = {
    method: "POST",
    headers: wrapRequest(outgoing),
    body: outgoing.body,
    duplex: "half",
    // The server's credentials must not follow the app to its login page.
    redirect: "manual",
    signal,
  } as const;
  const response = await fetch(relay.url, init);
  const outcome = outcomeOf(response);
  if (!outcome) return fromProxy(response, relay);
  relay.hasAnswered = true;
  if (outcome === "reply") return fromServer(response);
  const text = await response.text();
  // An outage is a TypeError, as it is from `fetch`, so that the client treats it as any other.
  if (outcome === "unreachable") {
    const cause = { code: text || undefined };
    throw new TypeError(`The relay at ${relay.url} could not reach the server`, { cause });
  }
  const target = outgoing.url.origin + outgoing.url.pathname;
  throw new McpError("usage", `The relay at ${relay.url} refused a request for ${target}. ${text}`);
}

async function fromServer(wrapped: Response): Promise<Response> {
  const { head, body } = await unwrapReply(wrapped);
  const { status, statusText, headers } = head;
  const reply = new Response(BODILESS_STATUSES.includes(status) ? null : body, {
    headers,
    status: Math.min(status, 599),
  });
  // `fetch` can give what the constructor refuses, such as a firewall's 999, or a reason that is not Latin.
  return Object.defineProperties(reply, { status: { value: status }, statusText: { value: statusText } });
}

/** Something in front of the relay has answered. Its page and its other headers are the app's, not the server's. */
async function fromProxy(response: Response, relay: Relay): Promise<Response> {
  await response.body?.cancel();
  const { status } = response;
  if (isGatewayStatus(status)) {
    const retryAfter = response.headers.get("retry-after");
    const fault = status === 413 || status === 431 ? "The request is too large for" : "The answer is from";
    const headers = retryAfter ? { "retry-after": retryAfter } : undefined;
    return new Response(`${fault} a proxy in front of the relay at ${relay.url}.`, { status, headers });
  }
  const answer = response.type === "opaqueredirect" ? "a redirect" : `HTTP ${status}`;
  const message = `The relay at ${relay.url} answered with ${answer}`;
  // A router that has lost the app says 404, and a maintenance page or a captive portal says 200.
  if (status >= 500 || (relay.hasAnswered && (status === 404 || response.ok))) throw new TypeError(message);
  const advice =
    "Check that createRelay() gets the POST requests there, and that the user is logged in to your app.";
  throw new McpError("usage", `${message}. ${advice}`);
}
