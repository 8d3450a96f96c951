// A server with sessions and an app. It wants a token, and sends no CORS headers.
import { randomUUID } from "node:crypto";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { listen } from "../support/listen.mjs";

const APP_URI = "ui://notes/app.html";
const APP_SCRIPT = `
  const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  onmessage = ({ data }) => {
    if (data.id === 1) send({ method: "ui/notifications/initialized" });
    if (data.method !== "ui/notifications/tool-result") return;
    const reach = globalThis.chrome?.runtime ? "with" : "without";
    document.body.append(data.params.content[0].text + ", " + reach + " chrome.runtime");
  };
  const appInfo = { name: "notes", version: "1" };
  send({ id: 1, method: "ui/initialize", params: { protocolVersion: "2026-01-26", appInfo, appCapabilities: {} } });`;

function createServer(origin) {
  const server = new McpServer({ name: "notes", version: "1" });
  const text = (text) => ({ content: [{ type: "text", text }] });
  const inputSchema = z.object({ query: z.string() });
  server.registerTool("search", { inputSchema }, ({ query }) => text(`Notes on ${query}`));
  server.registerTool("show_notes", { _meta: { ui: { resourceUri: APP_URI } } }, () => text("Two notes"));
  const app = {
    uri: APP_URI,
    mimeType: "text/html;profile=mcp-app",
    text: `<body><script src="${origin}/app.js"></script>`,
    _meta: { ui: { csp: { resourceDomains: [origin] } } },
  };
  server.registerResource("app", APP_URI, {}, () => ({ contents: [app] }));
  return server;
}

export async function serveNotes(authorization) {
  const sessions = new Map();
  const origins = new Set();

  async function newSession() {
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await createServer(http.origin).connect(transport);
    return transport;
  }

  const http = await listen(async (request, response) => {
    const send = (type, body) => response.writeHead(200, { "content-type": type }).end(body);
    if (request.url === "/app.js") return send("text/javascript", APP_SCRIPT);
    if (request.url.startsWith("/.well-known/oauth-protected-resource")) {
      const metadata = { resource: url, authorization_servers: [authorization.issuer] };
      return send("application/json", JSON.stringify(metadata));
    }
    if (request.method === "POST") origins.add(request.headers.origin);
    const token = request.headers.authorization?.split(" ")[1];
    if (!token || !(await authorization.findToken(token))) {
      return response.writeHead(401, { "www-authenticate": 'Bearer scope="mcp:read"' }).end();
    }
    const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await newSession());
    await transport.handleRequest(request, response);
  });
  const url = `${http.origin}/mcp`;
  return { url, origins, sessions: () => sessions.size, stop: http.stop };
}
