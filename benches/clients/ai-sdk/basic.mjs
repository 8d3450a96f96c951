import { createMCPClient, ElicitationRequestSchema } from "@ai-sdk/mcp";

export function http(url, resume) {
  const transport = {
    type: "http",
    url,
    initialSessionId: resume?.sessionId,
    initialProtocolVersion: resume?.initializeResult.protocolVersion,
    onSessionIdChange: (id) => Object.assign(transport, { sessionId: id }),
    terminateSessionOnClose: false,
  };
  return transport;
}

export async function connect(transport, { onElicit, era, resume } = {}) {
  const client = await createMCPClient({
    transport,
    capabilities: onElicit && { elicitation: {} },
    protocolVersionDiscovery: era !== 2025,
    // This puts it in the 2025 era. It has no way to skip `server/discover` in the later one.
    initialInitializeResult: resume?.sessionId && resume.initializeResult,
  });
  if (onElicit) client.onElicitationRequest(ElicitationRequestSchema, ({ params }) => onElicit(params));
  return {
    listTools: () => client.listTools(),
    callTool: (params) => client.callTool(params),
    getPrompt: (params) => client.experimental_getPrompt(params),
    snapshot: () => ({ sessionId: transport.sessionId, initializeResult: client.initializeResult }),
    close: () => client.close(),
  };
}
