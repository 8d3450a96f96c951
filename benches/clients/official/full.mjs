import { SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { signedIn } from "../signed-in.mjs";

export { auth as oauth } from "@modelcontextprotocol/client";
export * from "./basic.mjs";

export const sse = (url) => new SSEClientTransport(new URL(url));
export const authorized = (url) =>
  new StreamableHTTPClientTransport(new URL(url), { authProvider: signedIn });
