// What stands before every HTTP test server: a loopback port, CORS, and a record of the requests.
import { text } from "node:stream/consumers";
import { listen } from "../support/listen.mjs";

/** `handle(request, response, message)` gets all but preflights. `requests` gets `{ method, url, headers, message }`. */
export async function front(handle, path = "/mcp") {
  const requests = [];
  const server = await listen(async (request, response) => {
    const { method, url, headers } = request;
    if (headers.origin?.startsWith("http://127.0.0.1:")) {
      response.setHeader("access-control-allow-origin", headers.origin);
      response.setHeader("access-control-allow-credentials", "true");
      response.setHeader("access-control-allow-methods", "GET, POST, DELETE");
      response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
      response.setHeader("access-control-expose-headers", "mcp-session-id");
      response.setHeader("access-control-max-age", "600");
    }
    if (method === "OPTIONS") return response.writeHead(204).end();
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return; // The client gave up while it was sending.
    const record = { method, url, headers, message: body ? JSON.parse(body) : undefined, open: true };
    requests.push(record);
    response.on("close", () => Object.assign(record, { open: false }));
    await handle(request, response, record.message);
  });
  return {
    ...server,
    url: server.origin + path,
    requests,
    /** The messages received, or those of one method. */
    messages: (method) =>
      requests.flatMap(({ message }) => (message && (!method || message.method === method) ? [message] : [])),
  };
}
