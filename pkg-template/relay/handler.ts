// The relay's end on the app's backend.
import { McpError } from "../../src/js/error.js";
import { send } from "../../src/js/http/fetch.js";
import type { MaybePromise } from "../types/transport.js";
import { isHttp, type RequestHead, respond, unwrapRequest, wrapReply } from "./envelope.js";

/** Options of {@link createRelay}. */
export interface RelayOptions {
  /**
   * The origins that may be reached, such as `"https://example.com"`, or a test of each URL. `request` is the
   * page's own, with the app's cookies. Authorization servers and the targets of redirects must pass too.
   */
  allow: string[] | ((target: URL, request: Request) => MaybePromise<boolean>);
}

/** What MCP and sign-in use. */
const METHODS = ["GET", "HEAD", "POST", "DELETE"];

/** Cookies, and what describes one connection or who is at its end. */
const NOT_PASSED_ON =
  /^(cookie2?|set-cookie2?|host|origin|referer|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|accept-encoding|content-length|forwarded|x-real-ip|(x-forwarded|proxy|sec)-.*)$/;

const passedOn = (headers: Headers) => [...headers].filter(([name]) => !NOT_PASSED_ON.test(name));

/**
 * A handler for your backend, through which your own pages reach servers that send no CORS headers. Its other
 * end is {@link relayFetch}. Route POST requests to it.
 */
export function createRelay(options: RelayOptions): (request: Request) => Promise<Response> {
  const allows = readAllow(options?.allow);
  return async (request) => {
    if (isFromAnotherSite(request)) return respond("refused", 403, "It serves only pages of its own origin.");
    const head = request.method === "POST" && unwrapRequest(request.headers);
    if (!head) return respond("refused", 400, "It takes only requests that relayFetch() has made.");
    const { url, method } = head;
    if (!METHODS.includes(method)) return respond("refused", 400, `It passes on only ${METHODS.join(", ")}.`);
    if (!isHttp(url) || url.username || url.password) {
      return respond("refused", 400, "It reaches only http and https URLs, without a user name or password.");
    }
    // A copy, so that the URL that is fetched is the one that was put to the test.
    if ((await allows(new URL(url), request)) !== true) {
      return respond("refused", 403, "Its allow option does not permit that address.");
    }
    return forward(head, request);
  };
}

function readAllow(allow: RelayOptions["allow"]): Exclude<RelayOptions["allow"], string[]> {
  if (typeof allow === "function") return allow;
  if (!Array.isArray(allow)) {
    throw new McpError(
      "usage",
      "createRelay() needs allow: a list of origins, or a function that tests a URL.",
    );
  }
  const origins = new Set(allow.map(readOrigin));
  return ({ origin }) => origins.has(origin);
}

function readOrigin(entry: string, index: number): string {
  const url = URL.canParse(entry) && new URL(entry);
  // Dropping a path would allow more than the entry seems to.
  if (url && isHttp(url) && url.href === `${url.origin}/` && !/\*|%2a/i.test(url.host)) return url.origin;
  throw new McpError(
    "usage",
    `allow[${index}] must be an origin, such as "https://example.com". To match paths or subdomains, give a function.`,
  );
}

function isFromAnotherSite({ headers, url }: Request): boolean {
  // The browser's own verdict holds behind any proxy, but is sent only to https and loopback.
  const site = headers.get("sec-fetch-site");
  if (site) return site !== "same-origin";
  const origin = headers.get("origin");
  if (origin === null) return false;
  return !URL.canParse(origin) || new URL(origin).host !== (headers.get("host") ?? new URL(url).host);
}

async function forward({ url, method, headers }: RequestHead, request: Request): Promise<Response> {
  const sent = passedOn(headers);
  const length = request.headers.get("content-length");
  const body = method === "GET" || method === "HEAD" || length === "0" ? null : request.body;
  // Without a length a stream goes out in chunks, which some servers refuse.
  if (body && length) sent.push(["content-length", length]);
  const init = {
    method,
    headers: sent,
    body,
    duplex: "half",
    credentials: "omit",
    // Some frameworks' fetch would keep one user's reply for the next.
    cache: "no-store",
    // relayFetch() follows a redirect with a new request, which has to pass `allow` in its turn.
    redirect: "manual",
    signal: request.signal,
  } as const;
  try {
    const reply = await send(undefined, url.href, init);
    const { status, statusText } = reply;
    // `fetch` has decoded the body.
    const headers = passedOn(reply.headers).filter(([name]) => name !== "content-encoding");
    return wrapReply({ status, statusText, headers }, reply.body);
  } catch (error) {
    // Only the code, since a message may name the backend's inner addresses.
    const { code, cause } = Object(error);
    return respond("unreachable", 502, request.signal.aborted ? "" : `${cause?.code ?? code ?? ""}`);
  }
}
