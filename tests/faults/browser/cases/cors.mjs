// Servers whose CORS setup is older than the client, incomplete or absent.

import { tool } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { modern } from "../../mock/modern.mjs";
import { namesCause, resolved, saysText } from "../check.mjs";
import { echoWorks } from "../echo.mjs";

const MARCH_2025 = ["content-type", "authorization", "mcp-session-id", "last-event-id"];
const NOVEMBER_2025 = [...MARCH_2025, "mcp-protocol-version"];
const JULY_2026 = [...NOVEMBER_2025, "mcp-method", "mcp-name"];

// The server insists on Mcp-Param-Text, as the specification tells it to.
const needsParamHeader = () =>
  modern({
    cors: { allow: [...JULY_2026, "mcp-param-text"] },
    tools: [
      tool("echo", {
        inputSchema: { type: "object", properties: { text: { type: "string", "x-mcp-header": "Text" } } },
      }),
    ],
    on: {
      "tools/call": (x, server) =>
        x.headers["mcp-param-text"] === "hello" ? server.serve(x) : x.fail(-32020, "Header mismatch", 400),
    },
  });

const connectListAndCall = ({ connect, url, attempt }) =>
  attempt(
    connect(url).then(async (client) => {
      await client.listTools();
      return client.callTool("echo", { text: "hello" });
    }),
  );

export default [
  {
    name: "cors-lacks-2026-headers",
    expect: "Connects to a 2025-11-25 server whose allow-list lacks Mcp-Method and Mcp-Name.",
    server: () => legacy({ cors: { allow: NOVEMBER_2025 } }),
    ...echoWorks(),
  },
  {
    name: "cors-lacks-version-header",
    expect: "Connects to a 2025-03-26 server whose allow-list predates MCP-Protocol-Version.",
    server: () => legacy({ version: "2025-03-26", cors: { allow: MARCH_2025 } }),
    ...echoWorks(),
  },
  {
    name: "cors-session-not-exposed",
    expect: "When Mcp-Session-Id is hidden from the page, the error says that it must be exposed.",
    server: () => legacy({ cors: { expose: [] } }),
    run: connectListAndCall,
    verdict: (outcome) => namesCause(outcome, /expose|cors.*session|session.*cors/is),
  },
  {
    name: "cors-absent",
    expect: "When the server sends no CORS headers, the error mentions CORS.",
    server: () => legacy({ cors: false }),
    run: connectListAndCall,
    verdict: (outcome) => namesCause(outcome, /cors|cross.origin|access-control/i),
  },
  {
    name: "cors-allows-param-header",
    expect:
      "A tool with an x-mcp-header parameter is callable when the allow-list has its Mcp-Param-* header.",
    server: needsParamHeader,
    run: connectListAndCall,
    verdict: (outcome) => saysText(resolved(outcome), "hello"),
  },
];
