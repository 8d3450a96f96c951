import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export const http = (url, resume, authProvider) =>
  new StreamableHTTPClientTransport(new URL(url), { ...resume?.session, authProvider });

export async function connect(transport, { onSampling, onElicit, era, resume, validator } = {}) {
  const capabilities = {
    ...(onSampling && { sampling: {} }),
    ...(onElicit && { elicitation: { form: {} } }),
  };
  const versionNegotiation = { mode: era === 2025 ? "legacy" : "auto" };
  const client = new Client(
    { name: "bench", version: "1.0.0" },
    { capabilities, versionNegotiation, jsonSchemaValidator: validator },
  );
  if (onSampling) client.setRequestHandler("sampling/createMessage", ({ params }) => onSampling(params));
  if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params));
  await client.connect(transport, { prior: resume?.prior });
  return {
    listTools: () => client.listTools(),
    callTool(params, onprogress) {
      if (!resume) return client.callTool(params, onprogress && { onprogress });
      return client.callTool(params, {
        toolDefinition: resume.tools.find(({ name }) => name === params.name),
      });
    },
    getPrompt: (params) => client.getPrompt(params),
    snapshot(tools) {
      const discover = client.getDiscoverResult();
      if (discover) return { tools, prior: { kind: "modern", discover } };
      const { sessionId, protocolVersion } = transport;
      return { tools, prior: { kind: "legacy" }, session: { sessionId, protocolVersion } };
    },
    close: () => client.close(),
  };
}
