// The server of fixtures/stores-0.2.0.json. Records are bound to its address, so it is a `fetch` and has no port.
export const URL_OF_RELEASED = "https://released.example/mcp";

export function releasedServer(revision) {
  // More than fit on one page of approvals.
  const tools = Array.from({ length: 34 }, (_, index) => ({
    name: `t${index}`,
    inputSchema: { type: "object" },
  }));
  const facts = { capabilities: { tools: {} }, serverInfo: { name: "released", version: "1" } };
  const hasSessions = revision < "2026-07-28";
  const results = {
    ...(hasSessions
      ? { initialize: { ...facts, protocolVersion: revision } }
      : { "server/discover": { ...facts, supportedVersions: [revision] } }),
    "tools/list": { tools },
    "tools/call": { content: [] },
  };
  const heard = [];
  async function fetch(_, { method: verb, body, headers }) {
    const { id, method } = JSON.parse(body ?? "{}");
    if (verb !== "POST" || id === undefined)
      return new Response(null, { status: verb === "GET" ? 405 : 202 });
    heard.push({ method, session: headers["mcp-session-id"] });
    const result = results[method] && { resultType: "complete", ...results[method] };
    const answer = result ? { result } : { error: { code: -32601, message: "No such method" } };
    const session = method === "initialize" ? { "mcp-session-id": crypto.randomUUID() } : {};
    return Response.json({ jsonrpc: "2.0", id, ...answer }, { headers: session });
  }
  return { tools, heard, fetch };
}
