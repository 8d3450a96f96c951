// The suite of behaviours over every transport, in Node.
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { stdio } from "mcp-wasm-client/node";
import { LOCAL_TARGETS } from "./support/local-targets.mjs";
import { workshopProgram } from "./support/programs.mjs";
import { describeRoute, inEachEra, ROUTES } from "./support/routes.mjs";
import { startSuite } from "./support/suite.mjs";

const TARGETS = {
  ...LOCAL_TARGETS,
  "stdio()": (revision) => stdio(workshopProgram(revision)),
  "the official stdio transport": (revision) => new StdioClientTransport(workshopProgram(revision)),
};

for (const route of [...ROUTES, ...inEachEra("stdio()"), ...inEachEra("the official stdio transport")]) {
  const skip = route.name === "WebSocket" && !globalThis.WebSocket && "this Node has no WebSocket";
  describeRoute(route, (url) => startSuite(route, () => url ?? TARGETS[route.name](route.revision)), {
    skip,
  });
}
