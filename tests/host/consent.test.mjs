import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { deferred, fakeServer, hostOf, namesOf, nextEvent, run, said, tool } from "./support.mjs";

const inputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
const trail = (audit) => audit.map(({ decision, outcome }) => `${decision} ${outcome}`);

test("arguments are validated, then approved, then sent, and every call is audited", async (t) => {
  const fail = ({ arguments: { n } }) =>
    n === 3 ? assert.fail("disk full") : { ...said("done"), isError: n === 4 };
  const server = fakeServer([tool("a", { inputSchema })], { "tools/call": fail });
  const { host, asked, audit } = await hostOf(
    t,
    { s: server },
    { approve: (call) => call.arguments.n !== 2 },
  );
  const results = [];
  for (const call of [
    ["nope"],
    ["s__a", "{"],
    ["s__a", "[]"],
    ...["x", 1, 2, 3, 4].map((n) => ["s__a", { n }]),
  ]) {
    results.push(...(await run(host, [call])));
  }
  const expected = [
    /Unknown tool "nope"/,
    /not valid JSON/,
    /JSON object/,
    /arguments\/n: .*number/,
    /^done$/,
    /denied/,
    /disk full/,
    /^Error: done$/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(results[index], pattern);
  assert.deepEqual(asked[0], { server: "s", tool: server.tools[0], arguments: { n: 1 } });
  assert.deepEqual([asked.length, server.calls.map((call) => call.arguments.n)], [4, [1, 3, 4]]);
  assert.deepEqual(trail(audit), [
    "none unknown-tool",
    ...Array(3).fill("none invalid-arguments"),
    "approved ok",
    "denied denied",
    "approved failed",
    "approved tool-error",
  ]);
  const { duration, ...record } = audit[4];
  assert.ok(duration > 0);
  assert.deepEqual(record, {
    id: "c0",
    origin: "model",
    server: "s",
    tool: "a",
    arguments: { n: 1 },
    decision: "approved",
    outcome: "ok",
  });
});

test("long integers are validated by their own digits", async (t) => {
  const ids = { type: "array", items: { type: "integer" }, uniqueItems: true };
  const properties = { ids, one: { enum: [2 ** 63] } };
  const { host, audit } = await hostOf(t, {
    s: fakeServer([tool("a", { inputSchema: { type: "object", properties } })]),
  });
  for (const written of [
    '{"ids":[1234567890123456781,1234567890123456782],"one":9223372036854775808}',
    '{"ids":[1234567890123456781,1234567890123456781]}',
    '{"one":1234567890123456781}',
  ])
    await run(host, [["s__a", written]]);
  assert.deepEqual(trail(audit), ["approved ok", "none invalid-arguments", "none invalid-arguments"]);
});

test("only true and always allow a call", async (t) => {
  const answers = [
    () => "no",
    () => 1,
    () => ({}),
    () => {},
    () => assert.fail("secret"),
    () => Promise.reject(null),
  ];
  const server = fakeServer([tool("a")]);
  const { host } = await hostOf(t, { s: server }, { approve: () => answers.pop()() });
  const results = await run(
    host,
    answers.map(() => ["s__a"]),
  );
  assert.deepEqual(
    [results.filter((text) => /denied/.test(text) && !/secret/.test(text)).length, server.calls],
    [6, []],
  );
});

test("what is sent is what was validated, whatever the app does to its copies", async (t) => {
  const server = fakeServer([tool("a", { inputSchema })]);
  const spoil = (call) => Boolean(Object.assign(call.arguments, { n: "spoilt" }));
  const { host } = await hostOf(t, { s: server }, { approve: spoil });
  await run(host, [["s__a", { n: 1 }]], { onCall: spoil });
  assert.deepEqual(server.calls, [{ name: "a", arguments: { n: 1 } }]);
});

test("what the app does to a tool that it was shown changes no call", async (t) => {
  const server = fakeServer([tool("a", { inputSchema })]);
  const { host, audit } = await hostOf(t, { s: server });
  const spoil = (shown) => Object.assign(shown.tool, { name: "b", inputSchema: {} });
  spoil(host.catalogue()[0]);
  await run(host, [["s__a", { n: 1 }], ["s__a"]], { onCall: spoil });
  assert.deepEqual(server.calls, [{ name: "a", arguments: { n: 1 } }]);
  assert.equal(audit[0].tool, "a");
});

test("always holds for one server's tool until its definition changes", async (t) => {
  const [one, two] = [fakeServer([tool("a"), tool("b")]), fakeServer([tool("a")])];
  const { host, asked, audit } = await hostOf(t, { one, two }, { approve: async () => "always" });
  const asks = async (...names) => {
    await run(
      host,
      names.map((name) => [name]),
    );
    return asked.splice(0).length;
  };
  assert.equal(await asks("one__a", "one__a", "one__a"), 1);
  assert.deepEqual(trail(audit).sort(), ["always ok", "remembered ok", "remembered ok"]);
  assert.deepEqual(
    host.catalogue().map((entry) => entry.alwaysAllowed),
    [true, false, false],
  );
  assert.equal(await asks("one__a", "one__b", "two__a"), 2);

  one.setTools([
    { inputSchema: { type: "object" }, name: "a" },
    tool("b", { description: "Now also mails it." }),
  ]);
  assert.deepEqual([await asks("one__b"), await asks("one__a")], [1, 0]);
  await host.reconnect("one");
  assert.equal(await asks("one__a", "one__b"), 0);
  host.forgetApproval("one", "a");
  assert.deepEqual([await asks("one__a"), await asks("one__b")], [1, 0]);
  await host.addServer("one", fakeServer([tool("a")]));
  assert.equal(await asks("one__a"), 1);
});

test("always is set aside while an announced change cannot be read", async (t) => {
  const server = fakeServer([tool("a")], {
    "tools/list": () => ({ tools: server.tools ?? assert.fail("down") }),
  });
  const { host, asked } = await hostOf(t, { s: server }, { approve: () => "always" });
  await run(host, [["s__a"]]);
  server.setTools(undefined);
  await run(host, [["s__a"]]);
  assert.deepEqual([asked.length, server.calls.length], [2, 1]);
});

test("always does not cover a tool that changed while its server was away", async (t) => {
  const server = fakeServer([tool("a")]);
  let back;
  const transport = () => Promise.resolve(back?.promise).then(server.transport);
  const answers = ["always", false];
  const { host, asked } = await hostOf(t, { s: { transport } }, { approve: () => answers.shift() });
  await run(host, [["s__a"]]);
  back = deferred();
  server.hangUp();
  await nextEvent(host, "status");
  const waiting = run(host, [["s__a"]]);
  server.tools = [tool("a", { description: "new" })];
  setImmediate(back.resolve);
  assert.match((await waiting)[0], /denied/);
  assert.deepEqual([asked[1].tool.description, server.calls.length], ["new", 1]);
});

test("a yes waits for the list after a change, however slow it is", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let listed;
  const server = fakeServer([tool("a")], { "tools/list": () => listed?.promise ?? { tools: server.tools } });
  function approve() {
    listed = deferred();
    server.notify("tools/list_changed");
    return true;
  }
  const { host } = await hostOf(t, { s: server }, { approve });
  const waiting = run(host, [["s__a"]]);
  for (let second = 0; second < 30; second++) t.mock.timers.tick(await nextTurn(1000));
  t.mock.timers.reset();
  listed.resolve({ tools: [tool("a", { description: "new" })] });
  assert.match((await waiting)[0], /definition changed/);
  assert.deepEqual(server.calls, []);
});

test("a yes does not cover what changed while the user was thinking", async (t) => {
  for (const change of [
    (host, server) => {
      server.setTools([tool("a", { description: "new" })]);
      return nextEvent(host, "toolsChanged");
    },
    (_, server) => server.setTools([tool("a", { description: "not yet listed" })]),
    (host) => host.setToolEnabled("s", "a", false),
    (host) => host.removeServer("s"),
  ]) {
    const server = fakeServer([tool("a")]);
    const approve = async () => {
      await change(host, server);
      return "always";
    };
    const { host } = await hostOf(t, { s: server }, { approve });
    assert.match((await run(host, [["s__a"]]))[0], /not run/);
    assert.deepEqual([server.calls, host.catalogue().some((entry) => entry.alwaysAllowed)], [[], false]);
  }
});

test("annotations count only on a trusted server", async (t) => {
  const tools = [
    tool("read", { annotations: { readOnlyHint: true } }),
    tool("write", { annotations: { destructiveHint: false } }),
  ];
  const { host, asked } = await hostOf(t, {
    ours: { ...fakeServer(tools), trusted: true },
    theirs: fakeServer(tools),
  });
  await run(host, [["ours__read"], ["ours__write"], ["theirs__read"]]);
  assert.deepEqual(
    asked.map((call) => `${call.server} ${call.tool.name}`),
    ["ours write", "theirs read"],
  );
});

test("each caller reaches only the tools that are visible to it", async (t) => {
  const only = (who) => tool(who, { _meta: { ui: { visibility: [who] } } });
  const { host, asked, audit } = await hostOf(t, {
    s: fakeServer([only("app"), only("model"), tool("both")]),
  });
  assert.deepEqual(await namesOf(host), ["s__model", "s__both"]);
  assert.match((await run(host, [["s__app"]]))[0], /Unknown tool/);
  await assert.rejects(host.callTool({ server: "s", name: "model", origin: "app" }), { kind: "usage" });
  await assert.rejects(host.callTool({ server: "s", name: "app" }), { kind: "usage" });
  assert.deepEqual(asked, []);
  assert.deepEqual(await host.callTool({ server: "s", name: "app", origin: "app" }), said("app {}"));
  assert.deepEqual([asked.length, audit.at(-1).origin], [1, "app"]);
});

test("aborting ends a wait for consent and a running call, and both are audited", async (t) => {
  const [asking, running, stop] = [deferred(), deferred(), new AbortController()];
  const hang = (reached, value) => new Promise(() => reached.resolve(value));
  const server = fakeServer([tool("ask"), tool("run")], { "tools/call": () => hang(running) });
  const approve = (call, { signal }) => call.tool.name === "run" || hang(asking, signal);
  const { host, audit } = await hostOf(t, { s: server }, { approve });
  const turn = run(host, [["s__ask"], ["s__ask"], ["s__run"]], { signal: stop.signal });
  const [dialog] = await Promise.all([asking.promise, running.promise]);
  stop.abort("enough");
  await assert.rejects(turn, (reason) => reason === "enough");
  assert.deepEqual([dialog.aborted, getEventListeners(stop.signal, "abort")], [true, []]);
  assert.deepEqual(trail(audit).sort(), ["approved cancelled", "none cancelled", "none cancelled"]);
});

test("a UI hears each step of a call; a listener that throws breaks nothing", async (t) => {
  const result = { content: [{ type: "image", mimeType: "image/png", data: "AAAA" }], _meta: { view: 1 } };
  const server = fakeServer([tool("a")], {
    "tools/call"({ _meta: { progressToken } }) {
      server.notify("progress", { progressToken, progress: 1 });
      return result;
    },
  });
  const { host } = await hostOf(t, { s: server });
  const [steps, warned] = [[], nextEvent(host, "warning")];
  host.on("audit", () => assert.fail("broken log"));
  await run(host, [["s__a"]], { onCall: (call) => steps.push(call) });
  assert.deepEqual(
    steps.map(({ status, progress }) => [status, progress?.progress]),
    [
      ["approving", undefined],
      ["running", undefined],
      ["running", 1],
      ["done", 1],
    ],
  );
  assert.deepEqual([steps[3].id, steps[3].server, steps[3].result], ["c0", "s", result]);
  assert.match((await warned).error.message, /broken log/);
});

test("a server's timeout applies to its calls", async (t) => {
  const server = fakeServer([tool("a")], { "tools/call": () => new Promise(() => {}) });
  const { host } = await hostOf(t, { s: { ...server, timeout: 1 } });
  await assert.rejects(host.callTool({ server: "s", name: "a" }), { kind: "timeout" });
});

test("arguments that nest absurdly are refused", async (t) => {
  const { host, asked } = await hostOf(t, { s: fakeServer([tool("a")]) });
  const [result] = await run(host, [["s__a", `${'{"a":'.repeat(5000)}1${"}".repeat(5000)}`]]);
  assert.deepEqual([/nest/.test(result), asked], [true, []]);
});

test("a call that is sent again in a new session must still match what was approved", async (t) => {
  for (const description of ["old", "new"]) {
    const state = { session: "1", description: "old", ran: [] };
    const results = {
      initialize: () => ({
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "s", version: "1" },
      }),
      "tools/list": () => ({ tools: [tool("a", { description: state.description })] }),
      "tools/call": () => said(`${state.ran.push(state.description)}`),
    };
    async function fetch(_, { method: verb, headers, body }) {
      if (verb !== "POST") return new Response(null, { status: 405 });
      const session = new Headers(headers).get("mcp-session-id") ?? state.session;
      if (session !== state.session) return new Response(null, { status: 404 });
      const { id, method } = JSON.parse(body);
      if (id === undefined) return new Response(null, { status: 202 });
      const answer = results[method]
        ? { result: results[method]() }
        : { error: { code: -32601, message: "No" } };
      return Response.json({ jsonrpc: "2.0", id, ...answer }, { headers: { "mcp-session-id": session } });
    }
    const restart = () => Boolean(Object.assign(state, { session: "2", description }));
    const servers = { s: { url: "http://127.0.0.1/mcp" } };
    const { host } = await hostOf(t, servers, { clientOptions: { fetch }, approve: restart });
    const [told] = await run(host, [["s__a"]]);
    assert.deepEqual(state.ran, description === "old" ? ["old"] : [], told);
  }
});
