// A task that scripts are for: file a ticket for each error in a long log. The benchmark uses it too.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serveHttp } from "../servers/http.mjs";
import { MODERN } from "../servers/revisions.mjs";

const ROWS = Array.from({ length: 5000 }, (_, id) => ({
  id,
  level: id % 1000 === 617 ? "error" : "info",
  message: `Request ${id} to /orders took ${(id * 37) % 900} ms`,
}));
const PAGE = 1000;

export const ERRORS = ROWS.filter(({ level }) => level === "error").map(({ message }) => message);

export const SCRIPT = `const errors = [];
for (let from = 0; from !== undefined; ) {
  const { rows, next } = await tools.logs__read({ from });
  errors.push(...rows.filter((row) => row.level === "error"));
  from = next;
}
return Promise.all(errors.map((row) => tools.tickets__file({ title: row.message })));`;

const structured = (value) => ({
  content: [{ type: "text", text: JSON.stringify(value) }],
  structuredContent: value,
});

function logs() {
  const server = new McpServer({ name: "logs", version: "1" });
  const row = z.object({ id: z.number(), level: z.enum(["info", "error"]), message: z.string() });
  server.registerTool(
    "read",
    {
      description: "Reads a page of the log",
      inputSchema: z.object({ from: z.number() }),
      outputSchema: z.object({ rows: z.array(row), next: z.number().optional() }),
    },
    ({ from }) =>
      structured({
        rows: ROWS.slice(from, from + PAGE),
        next: from + PAGE < ROWS.length ? from + PAGE : undefined,
      }),
  );
  return server;
}

function tickets(filed) {
  const server = new McpServer({ name: "tickets", version: "1" });
  server.registerTool(
    "file",
    {
      description: "Files a ticket",
      inputSchema: z.object({ title: z.string() }),
      outputSchema: z.object({ id: z.number() }),
    },
    ({ title }) => structured({ id: filed.push(title) }),
  );
  return server;
}

/** Two servers on the official SDK. `filed` gets the title of each ticket. */
export async function serveTriage() {
  const filed = [];
  const serve = (factory) => serveHttp({ revision: MODERN }, factory);
  const [log, tracker] = [await serve(logs), await serve(() => tickets(filed))];
  return {
    servers: { logs: { url: log.url }, tickets: { url: tracker.url } },
    filed,
    stop() {
      log.stop();
      tracker.stop();
    },
  };
}
