// How a request and its reply travel between the page and the relay.
//
// Each is wrapped, so that nothing of the server's (a cookie, a redirect, a 401, a content type) acts on the
// app's origin, and nothing that a browser or a proxy adds for the app reaches the server.

const PREFIX = "mcp-relay-";
const URL_HEADER = `${PREFIX}url`;
const METHOD_HEADER = `${PREFIX}method`;
const LENGTH_HEADER = `${PREFIX}length`;
const WRAPPED_HEADER = `${PREFIX}header-`;
const ESCAPED_HEADERS = `${PREFIX}escaped-headers`;
const OUTCOME_HEADER = `${PREFIX}outcome`;
const NEWLINE = 0x0a;

/** A request for a server, without its body. */
export interface RequestHead {
  url: URL;
  method: string;
  headers: Headers;
  /** Of the body in bytes, if it is known. A proxy in front of the relay may drop `Content-Length`. */
  length?: string;
}

/** A server's reply, without its body. */
export interface ReplyHead {
  status: number;
  statusText: string;
  headers: [string, string][];
}

/** The body is the server's reply, the reason for a refusal, or the code of a network error. */
export type Outcome = "reply" | "refused" | "unreachable";

export const isHttp = ({ protocol }: URL) => protocol === "https:" || protocol === "http:";

/** The URL is in a header, since a key in its query must stay out of access logs. */
export function wrapRequest({ url, method, headers, length }: RequestHead): Headers {
  const wrapped = new Headers({
    "content-type": "application/octet-stream",
    [URL_HEADER]: url.href,
    [METHOD_HEADER]: method,
  });
  if (length) wrapped.set(LENGTH_HEADER, length);
  const escaped = new URLSearchParams();
  for (const [name, value] of headers) {
    // Proxies drop a header that is empty, or has a name such as `api_key`.
    if (value && /^[a-z\d-]+$/.test(name)) wrapped.set(WRAPPED_HEADER + name, value);
    else escaped.set(name, value);
  }
  if (escaped.size > 0) wrapped.set(ESCAPED_HEADERS, `${escaped}`);
  return wrapped;
}

/** `undefined` if it is not what {@link wrapRequest} writes. */
export function unwrapRequest(wrapped: Headers): RequestHead | undefined {
  const method = wrapped.get(METHOD_HEADER);
  if (!method) return undefined;
  const entries = [...new URLSearchParams(wrapped.get(ESCAPED_HEADERS) ?? "")];
  for (const [name, value] of wrapped) {
    if (name.startsWith(WRAPPED_HEADER)) entries.push([name.slice(WRAPPED_HEADER.length), value]);
  }
  const length = wrapped.get(LENGTH_HEADER) ?? wrapped.get("content-length") ?? undefined;
  try {
    // With the relay's own headers, a request could be sent round in circles.
    const headers = new Headers(entries.filter(([name]) => !name.toLowerCase().startsWith(PREFIX)));
    return { url: new URL(wrapped.get(URL_HEADER) ?? ""), method, headers, length };
  } catch {
    return undefined;
  }
}

/** Browsers never render this type, and proxies do not hold it back. */
const INERT_STREAM = {
  "content-type": "text/event-stream",
  "content-disposition": "attachment",
  "content-security-policy": "sandbox; default-src 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

export const respond = (outcome: Outcome, status: number, body: BodyInit) =>
  new Response(body, { status, headers: { ...INERT_STREAM, [OUTCOME_HEADER]: outcome } });

/** `null` if something other than a relay has answered. */
export const outcomeOf = (response: Response) => response.headers.get(OUTCOME_HEADER) as Outcome | null;

/**
 * The head is the body's first line. As headers it could outgrow a proxy's limit, and many frameworks would
 * not send it until a quiet stream had its first event.
 */
export function wrapReply(head: ReplyHead, body: ReadableStream<Uint8Array>, beforeEnd: () => Promise<void>) {
  const line = new TextEncoder().encode(`${JSON.stringify(head)}\n`);
  return respond("reply", 200, prefixed(line, body.getReader(), beforeEnd));
}

export async function unwrapReply(response: Response) {
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const decoder = new TextDecoder();
  let line = "";
  for (;;) {
    const { done, value } = await reader.read();
    if (done) throw new TypeError("The relay's reply was cut off.");
    const end = value.indexOf(NEWLINE);
    line += decoder.decode(end < 0 ? value : value.subarray(0, end), { stream: true });
    if (end < 0) continue;
    return { head: JSON.parse(line) as ReplyHead, body: prefixed(value.subarray(end + 1), reader) };
  }
}

function prefixed(
  first: Uint8Array,
  rest: ReadableStreamDefaultReader<Uint8Array>,
  beforeEnd?: () => Promise<void>,
) {
  const source: UnderlyingDefaultSource<Uint8Array> = {
    start(controller) {
      if (first.length > 0) controller.enqueue(first);
    },
    async pull(controller) {
      const { done, value } = await rest.read().catch(async (error) => {
        await beforeEnd?.();
        // An adapter that meets the break in the same turn would not send what came before it.
        await new Promise((resolve) => setTimeout(resolve));
        throw error;
      });
      if (!done) return controller.enqueue(value);
      await beforeEnd?.();
      controller.close();
    },
    cancel: (reason) => rest.cancel(reason),
  };
  // It reads nothing ahead, since a break would discard what is queued.
  return new ReadableStream(source, { highWaterMark: 0 });
}
