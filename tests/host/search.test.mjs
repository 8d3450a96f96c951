// tools(format, { search: true })
import assert from "node:assert/strict";
import { test } from "node:test";
import { responseOf } from "./model.mjs";
import { declared, FORMATS, fakeServer, hostOf, run, tool, turnOf } from "./support.mjs";

const numbers = {
  type: "object",
  properties: { a: { type: "integer" }, b: { type: "integer" } },
  required: ["a"],
};
const multiply = tool("multiply", { description: "The product of two numbers.", inputSchema: numbers });
const reports = (count) =>
  Array.from({ length: count }, (_, index) =>
    tool(`report_${index}`, { description: "Gives a monthly report." }),
  );
const search = async (host, input) => JSON.parse((await run(host, [["search_tools", input]]))[0]);

for (const format of FORMATS) {
  test(`${format}: the list is small and never changes, and the real tool is what is approved`, async (t) => {
    const { host, asked, audit } = await hostOf(t, {});
    const list = async () => JSON.stringify(await host.tools(format, { search: true }));
    const before = await list();
    const server = fakeServer([multiply, ...reports(499)]);
    await host.addServer("math", server);
    assert.equal(await list(), before);
    assert.deepEqual(
      declared(JSON.parse(before)).map(({ name }) => name),
      ["search_tools", "call_tool", "read_resource"],
    );
    assert.ok(before.length < 0.03 * JSON.stringify(await host.tools(format)).length);

    const cards = [];
    const onCall = ({ id, name, server, status }) => status === "done" && cards.push([id, name, server]);
    const turn = async (...call) =>
      JSON.stringify(await host.runToolCalls(format, turnOf(format, [call]), { onCall }));
    assert.match(await turn("search_tools", { query: "product" }), /math__multiply.*two numbers.*integer/);
    const answer = await turn("call_tool", { name: "math__multiply", arguments: { a: 6, b: 7 } });
    assert.match(answer, format === "gemini" ? /"c0","name":"call_tool".*multiply/ : /"c0".*multiply/);
    assert.deepEqual(server.calls, [{ name: "multiply", arguments: { a: 6, b: 7 } }]);
    assert.deepEqual(
      asked.map((call) => [call.tool.name, call.arguments]),
      [["multiply", { a: 6, b: 7 }]],
    );
    assert.deepEqual(
      audit.map(({ id, tool }) => [id, tool]),
      [["c0", "multiply"]],
    );
    assert.deepEqual(cards, [
      ["c0", "search_tools", undefined],
      ["c0", "math__multiply", "math"],
    ]);
  });
}

test("every tool can be found: by words, by name, or by paging through the names", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer([...reports(250), multiply]) });
  const first = await search(host, { query: "monthly reports" });
  assert.deepEqual([first.tools.length, first.furtherMatches.length, first.totalMatches], [5, 20, 250]);
  const second = await search(host, { query: "monthly reports", page: "2" });
  assert.deepEqual(
    second.tools.map(({ name }) => name),
    first.furtherMatches.slice(0, 5),
  );

  const none = await search(host, { query: "times" });
  const rest = await search(host, { query: "", page: none.nextPage });
  assert.deepEqual(
    [...none.names, ...rest.names],
    host.catalogue().map(({ name }) => name),
  );
  assert.equal(rest.nextPage, undefined);
  assert.deepEqual((await search(host, { query: "s__multiply" })).tools, [
    { name: "s__multiply", description: multiply.description, parameters: numbers },
  ]);
});

test("a tool that is switched off, or only for an app, is neither found nor called", async (t) => {
  const forApp = tool("refresh", { _meta: { ui: { visibility: ["app"] } } });
  const server = fakeServer([multiply, forApp, tool("erase")]);
  const { host } = await hostOf(t, { s: { ...server, excludeTools: ["erase"] } });
  for (const name of ["refresh", "erase"]) {
    assert.deepEqual((await search(host, { query: name })).names, ["s__multiply"]);
    assert.match(
      (await run(host, [["call_tool", { name: `s__${name}`, arguments: {} }]]))[0],
      /Unknown tool/,
    );
  }
  assert.deepEqual(server.calls, []);
});

test("call_tool runs a tool only with what the model meant", async (t) => {
  const sent = [];
  const answer = (params) => sent.push(JSON.stringify(params.arguments)) && { content: [] };
  const { host, audit } = await hostOf(t, { s: fakeServer([multiply], { "tools/call": answer }) });
  const name = "s__multiply";
  for (const [input, expected] of [
    [{ name, arguments: { a: 1 }, b: 2 }, /takes only/],
    [{ arguments: { a: 1 } }, /takes only/],
    [{ name, arguments: { a: "x" } }, /Invalid arguments/],
    [{ name: "call_tool", arguments: { name, arguments: { a: 1 } } }, /Unknown tool/],
    ['{"name":"s__multiply","arguments":{"a":1', /not valid JSON/],
  ]) {
    assert.match((await run(host, [["call_tool", input]]))[0], expected);
  }
  const cut = {
    ...responseOf("anthropic", [["call_tool", { name, arguments: { a: 1 } }]]),
    stop_reason: "max_tokens",
  };
  assert.match(JSON.stringify(await host.runToolCalls("anthropic", cut)), /cut off/);
  assert.deepEqual([sent, audit.at(-1).tool], [[], "multiply"]);

  await run(host, [["call_tool", { name, arguments: '{"a":"1"}' }]]);
  await run(host, [["call_tool", `{"name":"${name}","arguments":{"a":9007199254740993}}`]]);
  assert.deepEqual(sent, ['{"a":1}', '{"a":9007199254740993}']);
});

test("pendingApprovals() names the real tool, and passes over a search", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer([multiply]) });
  const calls = [
    ["search_tools", { query: "x" }],
    ["call_tool", { name: "s__multiply", arguments: { a: 1 } }],
  ];
  const pending = await host.pendingApprovals("anthropic", turnOf("anthropic", calls));
  assert.deepEqual(
    pending.map((call) => [call.id, call.tool.name, call.arguments]),
    [["c1", "multiply", { a: 1 }]],
  );
});
