import { reasonIn, UnreachableError, WebPageError } from "./failures.js";

/** The `fetch` that every vendor's library is given. */
export const providerFetch: typeof fetch = async (input, init) => {
  // A redirect would take the key to another address.
  const request = new Request(input, { ...init, redirect: "error" });
  // The libraries' telemetry headers fail the CORS check of servers that list what they allow.
  for (const name of [...request.headers.keys()])
    if (name.startsWith("x-stainless")) request.headers.delete(name);
  const response = await fetch(request).catch((cause) => {
    throw request.signal.aborted ? cause : new UnreachableError("Unreachable", { cause });
  });
  if (!response.ok) return withPlainReason(response);
  if (response.headers.get("content-type")?.includes("text/html")) throw new WebPageError("A web page");
  return response;
};

/** Gateways refuse with HTML, and compatible servers with JSON of their own, which the libraries misread. */
async function withPlainReason(refusal: Response): Promise<Response> {
  const message = reasonIn(await refusal.text()) || `${refusal.status}`;
  const headers = new Headers(refusal.headers);
  headers.set("content-type", "application/json");
  return Response.json({ error: { message } }, { status: refusal.status, headers });
}
