// The relay's end on the app's backend.
import { McpError } from "../../src/js/error.js";
import { send } from "../../src/js/http/fetch.js";
import type { MaybePromise } from "../types/transport.js";
import { isHttp, type RequestHead, respond, unwrapRequest, wrapReply } from "./envelope.js";
import { objectionToPage, readOrigins } from "./origins.js";
import { takeUpload, type Upload } from "./upload.js";

/** Options of {@link createRelay}. */
export interface RelayOptions {
  /**
   * The origins that may be reached, such as `"https://example.com"`, or a test of each URL. `request` is the
   * page's own, with the app's cookies. Authorization servers and the targets of redirects must pass too.
   */
  allow: string[] | ((target: URL, request: Request) => MaybePromise<boolean>);
  /**
   * The origins of your own pages, if they are served over plain HTTP under a domain name, such as
   * `"http://tools.example.com"`, or through a proxy that changes `Host`. Pages on https or localhost need no entry.
   */
  pageOrigins?: string[];
}

/** What MCP and sign-in use. */
const METHODS = ["GET", "HEAD", "POST", "DELETE"];

/** Cookies, and what describes one connection or who is at its end. */
const NOT_PASSED_ON =
  /^(cookie2?|set-cookie2?|host|origin|referer|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|accept-encoding|content-length|forwarded|x-real-ip|(x-forwarded|proxy|sec)-.*)$/;

const FETCH_SETTINGS = {
  duplex: "half",
  credentials: "omit",
  // Some frameworks' fetch would keep one user's reply for the next.
  cache: "no-store",
  // relayFetch() follows a redirect with a new request, which has to pass `allow` in its turn.
  redirect: "manual",
} as const;

const passedOn = (headers: Headers) => [...headers].filter(([name]) => !NOT_PASSED_ON.test(name));

/**
 * A handler for your backend, through which your own pages reach servers that send no CORS headers. Its other
 * end is {@link relayFetch}. Route POST requests to it.
 *
 * It passes on no cookies in either direction, follows no redirect itself, and refuses other sites' pages. The
 * target's URL travels in a header, so that a key in it stays out of access logs. Tokens pass through, and none is
 * kept. A URL that `allow` refuses gives the page a `usage` error.
 */
export function createRelay(options: RelayOptions): (request: Request) => Promise<Response> {
  const allows = readAllow(options?.allow);
  const pageOrigins = readOrigins(options.pageOrigins ?? [], "pageOrigins");
  return async (request) => {
    const objection = objectionToPage(request, pageOrigins);
    if (objection) return respond("refused", 403, objection);
    const head = request.method === "POST" && unwrapRequest(request.headers);
    if (!head) return respond("refused", 400, "It takes only requests that relayFetch() has made.");
    const refusal = await refusalOf(head, (target) => allows(target, request));
    const upload = takeUpload(request);
    if (!refusal) return forward(head, upload, request.signal);
    await upload.discard();
    return refusal;
  };
}

async function refusalOf({ url, method }: RequestHead, allows: (target: URL) => MaybePromise<boolean>) {
  if (!METHODS.includes(method)) return respond("refused", 400, `It passes on only ${METHODS.join(", ")}.`);
  if (!isHttp(url) || url.username || url.password) {
    return respond("refused", 400, "It reaches only http and https URLs, without a user name or password.");
  }
  // A copy, so that the URL that is fetched is the one that was put to the test.
  if ((await allows(new URL(url))) === true) return undefined;
  return respond("refused", 403, "Its allow option does not permit that address.");
}

function readAllow(allow: RelayOptions["allow"]): Exclude<RelayOptions["allow"], string[]> {
  if (typeof allow === "function") return allow;
  if (!Array.isArray(allow)) {
    throw new McpError(
      "usage",
      "createRelay() needs allow: a list of origins, or a function that tests a URL.",
    );
  }
  const origins = readOrigins(allow, "allow", " To match paths or subdomains, give a function.");
  return ({ origin }) => origins.has(origin);
}

async function forward(
  { url, method, headers, length }: RequestHead,
  upload: Upload,
  signal: AbortSignal,
): Promise<Response> {
  try {
    const body = method === "GET" || method === "HEAD" ? null : await upload.body(Number(length));
    const sent = passedOn(headers);
    // Without a length a stream goes out in chunks, which some servers refuse.
    if (body instanceof ReadableStream && length) sent.push(["content-length", length]);
    const reply = await send(undefined, url.href, { ...FETCH_SETTINGS, method, headers: sent, body, signal });
    const { status, statusText } = reply;
    // `fetch` has decoded the body.
    const received = passedOn(reply.headers).filter(([name]) => name !== "content-encoding");
    const head = { status, statusText, headers: received };
    return wrapReply(head, reply.body ?? new Blob().stream(), upload.discard);
  } catch (error) {
    await upload.discard();
    // Only the code, since a message may name the backend's inner addresses.
    const { code, cause } = Object(error);
    return respond("unreachable", 502, signal.aborted ? "" : `${cause?.code ?? code ?? ""}`);
  }
}
