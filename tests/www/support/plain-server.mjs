// A 2025-06-18 server that writes its JSON by hand, so that a test decides every byte and every status.
import { text as readText } from "node:stream/consumers";
import { listen } from "../../support/listen.mjs";

/**
 * `tools` maps each name to a function that gives its result, as an object or as JSON text.
 * `server.refuse(request, method)` may return an HTTP status, or one and a text. `server.calls` has the text of each call.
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
  async function handle(request, response) {
    if (cors) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader(
        "access-control-allow-headers",
        request.headers["access-control-request-headers"] ?? "",
      );
    }
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    const refuse = (refusal) => {
      const [status, text = status === 404 ? `Cannot POST ${request.url}` : ""] = [refusal].flat();
      response.writeHead(status, text ? { "content-type": "text/plain" } : {}).end(text);
    };
    if (request.url.includes("/.well-known/")) return refuse(404);
    if (request.method !== "POST") return refuse(server.refuse(request) || 405);
    const source = await readText(request);
    const { id, method, params } = JSON.parse(source);
    server.methods.push(method);
    const refusal = server.refuse(request, method);
    if (refusal) return refuse(refusal);
    if (id === undefined) return response.writeHead(202).end();
    const result = await results[method]?.(params, source);
    const answer = result
      ? `"result":${typeof result === "string" ? result : JSON.stringify(result)}`
      : '"error":{"code":-32601,"message":"Method not found"}';
    response.writeHead(200, { "content-type": "application/json" });
    response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`);
  }
  const http = await listen(handle);
  t.after(http.stop);
  return Object.assign(server, http, { handle, url: `${http.origin}/mcp` });
}

export const says = (text) => () => ({ content: [{ type: "text", text }] });

export const PIXEL = {
  type: "image",
  mimeType: "image/png",
  data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
};

export const neverAnswers = () => new Promise(() => {});
