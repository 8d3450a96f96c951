// Results that are sloppy, newer than the client or wrong.

import { textResult, tool } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { modern } from "../../mock/modern.mjs";
import { check, hasTools, namesCause, resolved, same } from "../check.mjs";

const list = async ({ connect, url, attempt }) => attempt((await connect(url)).listTools());

const listThenCall = async ({ connect, url, attempt }) => {
  const client = await connect(url);
  return { tools: await client.listTools(), outcome: await attempt(client.callTool("echo", {})) };
};

const listing =
  (page, start = legacy) =>
  () =>
    start({ on: { "tools/list": (x) => x.reply(page(x.params.cursor)) } });

const returning = (result, toolFields) => () =>
  legacy({ tools: [tool("echo", toolFields)], on: { "tools/call": (x) => x.reply(result) } });

const structured = (value, schema, schemaFields) =>
  returning(
    { ...textResult("done"), structuredContent: { value } },
    { outputSchema: { type: "object", properties: { value: schema }, required: ["value"], ...schemaFields } },
  );

const PAGES = Array.from({ length: 100 }, (_, index) => `tool-${index}`);

export default [
  {
    name: "null-cursor",
    expect: "Reads nextCursor: null as the last page.",
    server: listing(() => ({ tools: [tool("echo")], nextCursor: null })),
    run: list,
    verdict: (outcome) => hasTools(resolved(outcome), ["echo"]),
  },
  {
    name: "empty-cursor",
    expect: 'Follows nextCursor: "" like any other cursor.',
    server: listing(
      (cursor) => (cursor === "" ? { tools: [tool("last")] } : { tools: [tool("first")], nextCursor: "" }),
      modern,
    ),
    run: list,
    verdict: (outcome) => hasTools(resolved(outcome), ["first", "last"]),
  },
  {
    name: "one-malformed-tool",
    expect: "One malformed tool does not hide the good ones.",
    server: listing(() => ({
      tools: [tool("first"), { name: "broken", inputSchema: "nonsense" }, tool("last")],
    })),
    run: list,
    verdict: (outcome) =>
      hasTools(
        resolved(outcome).filter(({ name }) => name !== "broken"),
        ["first", "last"],
      ),
  },
  {
    name: "extra-fields",
    expect: "Unknown fields on a tool, a result and a content block reach the host.",
    server: returning({ content: [{ type: "text", text: "known", vendor: 1 }], vendor: 1 }, { vendor: 1 }),
    run: listThenCall,
    verdict: ({ tools, outcome }) => {
      const result = resolved(outcome);
      const lost = Object.entries({ tool: tools[0], result, block: result.content[0] }).filter(
        ([, holder]) => holder.vendor !== 1,
      );
      check(!lost.length, `dropped from: ${lost.map(([where]) => where).join(", ")}`);
    },
  },
  {
    name: "schema-draft-07",
    expect: "A tool whose outputSchema declares draft-07 is callable.",
    server: structured(
      [1],
      { type: "array", items: [{ type: "number" }] },
      { $schema: "http://json-schema.org/draft-07/schema#" },
    ),
    run: listThenCall,
    verdict: ({ outcome }) => same(resolved(outcome).structuredContent, { value: [1] }, "structuredContent"),
  },
  {
    name: "schema-violated",
    expect: "structuredContent that breaks the outputSchema is rejected.",
    server: structured("seven", { type: "number" }),
    run: listThenCall,
    verdict: ({ outcome }) => namesCause(outcome, /schema|structured|valid/i),
  },
  {
    name: "hundred-pages",
    expect: "All of 100 pages are returned.",
    server: listing((cursor = "0") => ({
      tools: [tool(PAGES[cursor])],
      ...(cursor < 99 && { nextCursor: String(Number(cursor) + 1) }),
    })),
    run: list,
    verdict: (outcome) => hasTools(resolved(outcome), PAGES),
  },
];
