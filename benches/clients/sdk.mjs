// @modelcontextprotocol/sdk 1.x, which speaks only the 2025 era.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { signedIn } from "./signed-in.mjs";

export { auth as oauth } from "@modelcontextprotocol/sdk/client/auth.js";

export const http = (url) => new StreamableHTTPClientTransport(new URL(url));
export const sse = (url) => new SSEClientTransport(new URL(url));
export const websocket = (url) => new WebSocketClientTransport(new URL(url));
export const authorized = (url) =>
  new StreamableHTTPClientTransport(new URL(url), { authProvider: signedIn });

export async function connect(transport, { onSampling, onElicit } = {}) {
  const client = new Client({ name: "bench", version: "1.0.0" });
  if (onSampling) {
    client.registerCapabilities({ sampling: {} });
    client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => onSampling(params));
  }
  if (onElicit) {
    client.registerCapabilities({ elicitation: { form: {} } });
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => onElicit(params));
  }
  await client.connect(transport);
  return {
    listTools: () => client.listTools(),
    callTool: (params, onprogress) => client.callTool(params, undefined, onprogress && { onprogress }),
    getPrompt: (params) => client.getPrompt(params),
    close: () => client.close(),
  };
}
