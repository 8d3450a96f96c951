// Every client is given this shape: `connect(transport, callbacks)`, and a function for each transport that it
// has. `oauth` is what an app with sign-in imports besides.
import { connect as connectClient } from "mcp-wasm-client";
import { oauth as signIn } from "mcp-wasm-client/auth";

export * as oauth from "mcp-wasm-client/auth";

export const http = (url) => ({ url });
export const sse = http;
export const websocket = http;

export function authorized(url) {
  const redirectUri = "http://127.0.0.1/callback";
  const authorize = async ({ searchParams }) =>
    `${redirectUri}?code=bench&state=${searchParams.get("state")}`;
  return { url, auth: signIn({ redirectUri, clientId: "bench", authorize }) };
}

export async function connect(transport, { onSampling, onElicit } = {}) {
  const client = await connectClient(transport.url ?? transport, {
    auth: transport.auth,
    onSampling,
    onElicitForm: onElicit,
  });
  return {
    listTools: () => client.listTools(),
    callTool: (params, onProgress) => client.callTool(params, onProgress && { onProgress }),
    getPrompt: (params) => client.getPrompt(params),
    close: () => client.close(),
  };
}
