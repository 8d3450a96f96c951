// The server that packaged apps and the README's snippets talk to, on the official SDK.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serveHttp } from "../../servers/http.mjs";
import { MODERN } from "../../servers/revisions.mjs";

function calculator() {
  const server = new McpServer({ name: "calculator", version: "1.0.0" });
  server.registerTool(
    "add",
    {
      description: "Adds two numbers",
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      outputSchema: z.object({ sum: z.number() }),
    },
    ({ a, b }) => ({ content: [{ type: "text", text: `${a + b}` }], structuredContent: { sum: a + b } }),
  );
  server.registerTool("hang", { description: "Never answers" }, () => new Promise(() => {}));
  return server;
}

/** It speaks both eras. */
export const serveCalculator = () => serveHttp({ revision: MODERN, legacy: "stateless" }, calculator);
