// Serves an MCP server of the official SDK to one page, in one era of the protocol.
import { randomUUID } from "node:crypto";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { listenOnLoopback } from "./loopback.mjs";

/** A closed tab never ends its session, so the oldest make room. */
const MAX_SESSIONS = 100;

const ERAS = {
  modern: (createServer) => toNodeHandler(createMcpHandler(createServer, { legacy: "reject" })),

  legacy(createServer) {
    const sessions = new Map();
    return async (request, response) => {
      const id = request.headers["mcp-session-id"];
      if (id && !sessions.has(id)) return response.writeHead(404).end();
      if (id) return sessions.get(id).handleRequest(request, response);
      const transport = new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized(id) {
          sessions.set(id, transport);
          if (sessions.size > MAX_SESSIONS) sessions.values().next().value.close();
        },
      });
      transport.onclose = () => sessions.delete(transport.sessionId);
      await createServer().connect(transport);
      await transport.handleRequest(request, response);
    };
  },
};

/** `otherPages` answers requests for paths other than /mcp. */
export async function serveMcp({ era, createServer, pageOrigin, otherPages, port }) {
  const handle = ERAS[era](createServer);
  const server = await listenOnLoopback((request, response) => {
    if (request.url !== "/mcp")
      return otherPages ? otherPages(request, response) : response.writeHead(404).end();
    // Browsers always say which page is asking. A program on this machine says nothing, and is let in.
    const { origin = pageOrigin } = request.headers;
    if (origin !== pageOrigin) return response.writeHead(403).end(`Only ${pageOrigin} may use this server.`);
    response.setHeader("access-control-allow-origin", pageOrigin);
    response.setHeader("access-control-expose-headers", "mcp-session-id");
    if (request.method !== "OPTIONS") return handle(request, response);
    response.setHeader("access-control-allow-methods", "GET, POST, DELETE");
    response.setHeader(
      "access-control-allow-headers",
      request.headers["access-control-request-headers"] ?? "",
    );
    response.writeHead(204, { "access-control-max-age": 600 }).end();
  }, port);
  return { ...server, url: `${server.origin}/mcp` };
}
