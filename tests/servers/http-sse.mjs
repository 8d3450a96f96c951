// The 2024-11-05 HTTP+SSE transport of SDK 1.x.
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { front } from "./front.mjs";

export function serveHttpSse(factory) {
  const sessions = new Map();
  return front(async (request, response, message) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (request.method === "GET" && pathname === "/sse") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      response.on("close", () => sessions.delete(transport.sessionId));
      return factory().connect(transport);
    }
    const transport = pathname === "/messages" && sessions.get(searchParams.get("sessionId"));
    if (transport) return transport.handlePostMessage(request, response, message);
    response
      .writeHead(404, { "content-type": "text/html" })
      .end(`<pre>Cannot ${request.method} ${pathname}</pre>`);
  }, "/sse");
}
