import { connect as connectClient } from "mcp-wasm-client";

export const http = (url) => ({ url });

export async function connect(transport, { onSampling, onElicit, resume } = {}) {
  const client = await connectClient(transport.url ?? transport, {
    auth: transport.auth,
    resume,
    onSampling,
    onElicitForm: onElicit,
  });
  return {
    listTools: () => client.listTools(),
    callTool: (params, onProgress) => client.callTool(params, onProgress && { onProgress }),
    getPrompt: (params) => client.getPrompt(params),
    snapshot: () => client.snapshot(),
    close: () => client.close(),
  };
}
