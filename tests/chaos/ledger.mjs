// A server on the official SDK that writes down every run of its tool.
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { MODERN } from "../servers/revisions.mjs";

const capabilities = { tools: { listChanged: true }, resources: {} };

/** Returns a factory of servers. `runs` gets the `key` of each call, which takes `ms` and answers with it. */
export const ledger = (revision, runs) => () => {
  const versions = revision === MODERN ? {} : { supportedProtocolVersions: [revision] };
  const mcp = new McpServer({ name: "ledger", version: "1.0.0" }, { capabilities, ...versions });
  const { server } = mcp;
  server.setRequestHandler("tools/list", () => ({
    tools: [{ name: "pay", inputSchema: { type: "object" } }],
  }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => ({ contents: [{ uri, text: uri }] }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const { key, ms, padding = 0 } = params.arguments;
    runs.push(key);
    const progress = { progressToken: params._meta.progressToken, progress: 1, message: key };
    await mcpReq.notify({ method: "notifications/progress", params: progress });
    await sleep(ms);
    return { content: [key, "é".repeat(padding)].map((text) => ({ type: "text", text })) };
  });
  return mcp;
};
