import { createMCPClient, ElicitationRequestSchema } from "@ai-sdk/mcp";

export const http = (url) => ({ type: "http", url });
export async function connect(transport, { onElicit } = {}) {
  const client = await createMCPClient({ transport, capabilities: onElicit && { elicitation: {} } });
  if (onElicit) client.onElicitationRequest(ElicitationRequestSchema, ({ params }) => onElicit(params));
  return {
    listTools: () => client.listTools(),
    callTool: (params) => client.callTool(params),
    getPrompt: (params) => client.experimental_getPrompt(params),
    close: () => client.close(),
  };
}
