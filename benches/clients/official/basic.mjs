import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export const http = (url) => new StreamableHTTPClientTransport(new URL(url));
export async function connect(transport, { onSampling, onElicit } = {}) {
  const capabilities = {
    ...(onSampling && { sampling: {} }),
    ...(onElicit && { elicitation: { form: {} } }),
  };
  const client = new Client(
    { name: "bench", version: "1.0.0" },
    { capabilities, versionNegotiation: { mode: "auto" } },
  );
  if (onSampling) client.setRequestHandler("sampling/createMessage", ({ params }) => onSampling(params));
  if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params));
  await client.connect(transport);
  return {
    listTools: () => client.listTools(),
    callTool: (params, onprogress) => client.callTool(params, onprogress && { onprogress }),
    getPrompt: (params) => client.getPrompt(params),
    close: () => client.close(),
  };
}
