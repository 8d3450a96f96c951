// @modelcontextprotocol/sdk 1.x, which speaks only the 2025 era.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export function http(url, resume, authProvider) {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    sessionId: resume?.sessionId,
    authProvider,
  });
  if (resume?.sessionId) transport.setProtocolVersion(resume.protocolVersion);
  return transport;
}

export async function connect(transport, { onSampling, onElicit, validator } = {}) {
  const client = new Client({ name: "bench", version: "1.0.0" }, { jsonSchemaValidator: validator });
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
    snapshot: () => ({ sessionId: transport.sessionId, protocolVersion: transport.protocolVersion }),
    close: () => client.close(),
  };
}
