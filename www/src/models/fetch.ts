// The `fetch` that every vendor's library is given. It does the retrying, since the libraries wait in silence.
import { reasonIn, UnreachableError, WebPageError } from "./failures.js";

/** How long to wait before each retry, where the service does not say. */
const BACKOFF_MS = [500, 1500];
/** A service that asks for a longer wait has failed. */
const MAX_WAIT_MS = 120_000;

/** A request that will be sent again `at` that time. It has no `status` if there was no response. */
export interface Retry {
  status?: number;
  at: number;
}

/** Told of each wait, and without an argument of its end. */
export type RetryListener = (retry?: Retry) => void;

/** Nothing is retried without a listener, who can tell the user. */
export const providerFetch =
  (onRetry?: RetryListener): typeof fetch =>
  async (input, init) => {
    // A redirect would take the key to another address.
    const request = new Request(input, { ...init, redirect: "error" });
    // Not `request.signal`, which stops following the caller's once `request` has been collected.
    const signal = init?.signal;
    // The libraries' telemetry headers fail the CORS check of servers that list what they allow.
    for (const name of [...request.headers.keys()])
      if (name.startsWith("x-stainless")) request.headers.delete(name);
    const send = () => fetch(request.clone(), { signal }).catch(() => signal?.throwIfAborted());

    let response = await send();
    for (const backoff of onRetry ? BACKOFF_MS : []) {
      const wait = response ? waitAfter(response, backoff) : backoff;
      if (wait > MAX_WAIT_MS) break;
      onRetry?.({ status: response?.status, at: Date.now() + wait });
      await sleep(wait, signal);
      onRetry?.();
      response = await send();
    }
    if (!response) throw new UnreachableError("Unreachable");
    if (!response.ok) return withPlainReason(response);
    if (response.headers.get("content-type")?.includes("text/html")) throw new WebPageError("A web page");
    return response;
  };

/** Infinite if asking again would not help. */
function waitAfter({ status, headers }: Response, backoff: number): number {
  const isPassing = status === 408 || status === 429 || status >= 500;
  if (!isPassing || headers.get("x-should-retry") === "false") return Number.POSITIVE_INFINITY;
  const after = headers.get("retry-after") ?? "";
  const asked =
    Number(headers.get("retry-after-ms")) || Number(after) * 1000 || Date.parse(after) - Date.now();
  return asked > 0 ? asked : backoff;
}

/** Ends early on an abort, which the request after it then reports. */
const sleep = (ms: number, signal?: AbortSignal | null) =>
  new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve);
  });

/** Gateways refuse with HTML, and compatible servers with JSON of their own, which the libraries misread. */
async function withPlainReason(refusal: Response): Promise<Response> {
  const message = reasonIn(await refusal.text()) || `${refusal.status}`;
  const headers = new Headers(refusal.headers);
  headers.set("content-type", "application/json");
  return Response.json({ error: { message } }, { status: refusal.status, headers });
}
