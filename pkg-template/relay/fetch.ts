// The relay's end in the page.
import { McpError } from "../../src/js/error.js";
import { isHttp, outcomeOf, type RequestHead, unwrapReply, wrapRequest } from "./envelope.js";

const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const BODILESS_STATUSES = [204, 205, 304];

interface Outgoing extends RequestHead {
  body: ReadableStream | ArrayBuffer | null;
}

/**
 * A `fetch` that goes through the {@link createRelay} handler at `relayUrl`, which is on the page's own origin.
 * Give it as the `fetch` option of `connect()` and of `oauth()`.
 */
export function relayFetch(relayUrl: string | URL): typeof fetch {
  const relayed: typeof fetch = async (input, init) => {
    const request = new Request(input, init);
    // Not `request.signal`, which stops following the caller's once `request` has been collected.
    const signal = init?.signal ?? (input instanceof Request ? input.signal : null);
    let outgoing = await readRequest(request, init?.body);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await exchange(relayUrl, outgoing, signal);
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
  // Browsers upload a stream only over HTTP/2, so nothing else is made into one.
  return { ...head, body: given instanceof ReadableStream ? given : await request.arrayBuffer() };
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

async function exchange(relayUrl: string | URL, outgoing: Outgoing, signal: AbortSignal | null) {
  const init = {
    method: "POST",
    headers: wrapRequest(outgoing),
    body: outgoing.body,
    duplex: "half",
    // The server's credentials must not follow the app to its login page.
    redirect: "manual",
    signal,
  } as const;
  const response = await fetch(relayUrl, init);
  if (outcomeOf(response) !== "reply")
    throw await failure(response, `The relay at ${relayUrl}`, outgoing.url);
  const { head, body } = await unwrapReply(response);
  const { status } = head;
  // `fetch` can give a status, such as a firewall's 999, that the constructor refuses.
  const reply = new Response(BODILESS_STATUSES.includes(status) ? null : body, {
    ...head,
    status: Math.min(status, 599),
  });
  return Object.defineProperty(reply, "status", { value: status });
}

/** An outage is a TypeError, as it is from `fetch`, so that the client treats it as any other. */
async function failure(response: Response, relay: string, target: URL): Promise<Error> {
  const outcome = outcomeOf(response);
  if (outcome === "refused") {
    const reason = await response.text();
    return new McpError(
      "usage",
      `${relay} refused a request for ${target.origin}${target.pathname}. ${reason}`,
    );
  }
  if (outcome === "unreachable") {
    const code = (await response.text()) || undefined;
    return new TypeError(`${relay} could not reach the server`, { cause: { code } });
  }
  await response.body?.cancel();
  const answer = response.type === "opaqueredirect" ? "a redirect" : `HTTP ${response.status}`;
  if (response.status >= 500 || response.status === 429)
    return new TypeError(`${relay} answered with ${answer}`);
  const advice =
    "Check that createRelay() gets the POST requests there, and that the user is logged in to your app.";
  return new McpError("usage", `${relay} answered with ${answer}. ${advice}`);
}
