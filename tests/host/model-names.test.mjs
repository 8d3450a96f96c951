// Names and arguments as models really write them, and tools that a search is to find or to offer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeServer, hostOf, namesOf, run, tool } from "./support.mjs";

test("null and an empty string count as left out, where they cannot be meant", async (t) => {
  const properties = {
    query: { type: "string" },
    text: { type: "string" },
    limit: { type: "integer" },
    sort: { enum: ["up", "down"] },
    due: { type: ["string", "null"] },
    any: {},
    rows: { type: "array", items: { $ref: "#/$defs/row" } },
    labels: { type: "object", additionalProperties: { type: "string" } },
  };
  const $defs = { row: { type: "object", properties: { size: { type: "number" } } } };
  const inputSchema = { type: "object", required: ["query"], properties, $defs };
  const server = fakeServer([tool("a", { inputSchema })]);
  const { host, asked } = await hostOf(t, { s: server });
  for (const [written, sent] of [
    [{ text: null, limit: null, sort: null, rows: null }, {}],
    [{ text: "", limit: "", sort: "", rows: "" }, { text: "" }],
    [
      { due: null, any: null },
      { due: null, any: null },
    ],
    [{ rows: [{ size: null }, { size: "" }] }, { rows: [{}, {}] }],
  ]) {
    await run(host, [["s__a", { query: "q", ...written }]]);
    assert.deepEqual(server.calls.pop().arguments, { query: "q", ...sent });
    assert.deepEqual(asked.pop().arguments, { query: "q", ...sent });
  }
  for (const written of [{ query: null }, { rows: [null] }, { labels: { gone: null } }]) {
    assert.match((await run(host, [["s__a", { query: "q", ...written }]]))[0], /Invalid arguments/);
  }
  const direct = { server: "s", name: "a", arguments: { query: "q", limit: null } };
  await assert.rejects(host.callTool(direct), { kind: "validation" });
  assert.deepEqual(server.calls, []);
});

test("a near miss runs nothing, and is told the right name unless that tool is hidden", async (t) => {
  const hidden = tool("find-secret", { _meta: { ui: { visibility: ["app"] } } });
  const server = fakeServer([tool("find-page"), tool("find-draft"), hidden]);
  const { host } = await hostOf(t, {
    "team-wiki": { transport: server.transport, excludeTools: ["find-draft"] },
  });
  for (const name of [
    "team_wiki__find_page",
    "find-page",
    "mcp__team-wiki__find-page",
    "team-wiki__find-pages",
  ]) {
    assert.match((await run(host, [[name]]))[0], /Unknown tool.*Did you mean "team-wiki__find-page"\?/);
  }
  for (const name of ["find_secret", "find_draft", "erase"]) {
    assert.doesNotMatch((await run(host, [[name]]))[0], /Did you mean/);
  }
  assert.deepEqual(server.calls, []);
});

test("names stay apart once a framework has written - as _", async (t) => {
  const own = ["x-y", "x_y", "b__x_y", "_x_y"];
  const names = ["a", "a-", "a--b", "a-b", "a_b"];
  const servers = Object.fromEntries(names.map((name) => [name, fakeServer(own.map((it) => tool(it)))]));
  const { host } = await hostOf(t, servers);
  const offered = await namesOf(host, { readResource: false });
  assert.equal(new Set(offered.map((name) => name.replaceAll("-", "_"))).size, 20);
  await run(
    host,
    offered.map((name) => [name]),
  );
  for (const { calls } of Object.values(servers))
    assert.deepEqual(calls.map(({ name }) => name).sort(), own.toSorted());
});

const TOOLS = ["search", "search_issues", "list_files", "get_issue_list", "get_file", "list_issues"].map(
  (name) =>
    tool(name, { description: name.startsWith("search") ? "Get a list of the issues of a file" : "" }),
);

test("tools that a query names come first, in its order", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer(TOOLS) });
  for (const query of ["s__list_issues, s__get_file", "search with `list_issues` and then get_file."]) {
    const { tools } = JSON.parse((await run(host, [["search_tools", { query }]]))[0]);
    const found = tools.map(({ name }) => name);
    assert.deepEqual(found.slice(0, 2), ["s__list_issues", "s__get_file"]);
    assert.equal(new Set(found).size, 5);
    assert.deepEqual(await namesOf(host, { query, limit: 2, readResource: false }), found.slice(0, 2));
  }
});

test("pinned tools are offered in full beside the search", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer(TOOLS) });
  host.setToolEnabled("s", "list_files", false);
  const options = { search: true, pinned: ["s__list_*", "s__search", "absent"] };
  const expected = ["search_tools", "call_tool", "s__search", "s__list_issues", "read_resource"];
  assert.deepEqual(await namesOf(host, { ...options, readResource: true }), expected);
  assert.deepEqual(Object.keys(await host.tools("ai-sdk", options)), expected);
  await assert.rejects(namesOf(host, { search: true, pinned: "s__search" }), {
    kind: "usage",
    message: /pinned/,
  });
});
