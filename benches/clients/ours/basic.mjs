import { connect as connectClient } from "mcp-wasm-client";

export const http = (url) => ({ url });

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
