import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js";
import { signedIn } from "../signed-in.mjs";

export { auth as oauth } from "@modelcontextprotocol/sdk/client/auth.js";
export * from "./basic.mjs";

export const sse = (url) => new SSEClientTransport(new URL(url));
export const websocket = (url) => new WebSocketClientTransport(new URL(url));
export const authorized = (url) =>
  new StreamableHTTPClientTransport(new URL(url), { authProvider: signedIn });
