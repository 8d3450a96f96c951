// A 2025-06-18 server that writes its JSON by hand, so that a test decides every byte and every status.
import { text as readText } from "node:stream/consumers";
import { listen } from "../../support/listen.mjs";

/**
 * `tools` maps each name to a function that gives its result, as an object or as JSON text.
 * `server.refuse(request, method)` may return an HTTP status. `server.calls` has the text of each call.
 */
export async function servePlain(t, tools, { cors = true } = {}) {
  const server = { calls: [], methods: [], refuse() {} };
  const results = {
    initialize: () => ({
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "plain", version: "1" },
    }),
    ping: () => ({}),
    "tools/list": () => ({
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
    }),
    "tools/call"({ name, arguments: values }, source) {
      server.calls.push(source);
      return tools[name](values);
    },
  };
  const http = await listen(async (request, response) => {
    if (cors) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader(
        "access-control-allow-headers",
        request.headers["access-control-request-headers"] ?? "",
      );
    }
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    if (request.method !== "POST") return response.writeHead(server.refuse(request) || 405).end();
    const source = await readText(request);
    const { id, method, params } = JSON.parse(source);
    server.methods.push(method);
    const status = server.refuse(request, method);
    if (status === 404)
      return response.writeHead(404, { "content-type": "text/plain" }).end(`Cannot POST ${request.url}`);
    if (status) return response.writeHead(status).end();
    if (id === undefined) return response.writeHead(202).end();
    const result = await results[method]?.(params, source);
    const answer = result
      ? `"result":${typeof result === "string" ? result : JSON.stringify(result)}`
      : '"error":{"code":-32601,"message":"Method not found"}';
    response.writeHead(200, { "content-type": "application/json" });
    response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`);
  });
  t.after(http.stop);
  return Object.assign(server, http, { url: `${http.origin}/mcp` });
}

export const says = (text) => () => ({ content: [{ type: "text", text }] });

export const neverAnswers = () => new Promise(() => {});
