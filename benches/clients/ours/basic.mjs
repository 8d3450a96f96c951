import { connect as connectClient } from "mcp-wasm-client";

export const http = (url) => ({ url });

export async function connect(transport, { onSampling, onElicit, era, resume } = {}) {
  const client = await connectClient(transport.url ?? transport, {
    auth: transport.auth,
    protocolVersion: era === 2025 ? "2025-11-25" : undefined,
    resume,
    onSampling,
    onElicitForm: onElicit,
  });
  return {
    listTools: () => client.listTools(),
    callTool: (params, onProgress) => client.callTool(params, onProgress && { onProgress }),
    getPrompt: (params) => client.getPrompt(params),
    snapshot: () => client.snapshot(),
    close: (options) => client.close(options),
  };
}
