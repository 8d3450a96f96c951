import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { front } from "../servers/front.mjs";
import { serveHttp } from "../servers/http.mjs";
import { responseOf } from "./model.mjs";
import { deferred, fakeServer, hostOf, namesOf, nextEvent, run, said, statusOf, tool } from "./support.mjs";

const never = () => new Promise(() => {});

/** A cache that has seen these servers. */
async function cacheOf(t, servers, options) {
  const cache = new Map();
  const { host } = await hostOf(t, servers, { cache, ...options });
  await host.close();
  return cache;
}

test("the next host has its tools before any server answers, and then follows the live list", async (t) => {
  const cache = await cacheOf(t, { s: fakeServer([tool("old")]) });
  const listing = deferred();
  const server = fakeServer([], { "tools/list": () => listing.promise });
  const { host } = await hostOf(t, { s: server }, { cache, patience: Infinity });
  assert.deepEqual([await namesOf(host), statusOf(host)], [["s__old"], "connecting"]);
  const changed = nextEvent(host, "toolsChanged");
  listing.resolve({ tools: [tool("new")] });
  await changed;
  assert.deepEqual(await namesOf(host), ["s__new"]);
  await host.close();
  const next = await hostOf(t, { s: fakeServer([], { initialize: never }) }, { cache });
  assert.deepEqual(await namesOf(next.host), ["s__new"]);
});

test("a lazy server is asked once, and then started only by a call or a list that it has", async (t) => {
  const toolsOnly = () => ({
    protocolVersion: "2025-11-25",
    serverInfo: { name: "fake", version: "1" },
    capabilities: { tools: {} },
  });
  const make = () => ({
    plain: { ...fakeServer([tool("a")], { initialize: toolsOnly }), lazy: true },
    rich: {
      ...fakeServer([tool("b")], { "prompts/list": () => ({ prompts: [{ name: "p" }] }) }),
      lazy: true,
    },
  });
  const cache = await cacheOf(t, make());
  const servers = make();
  const { host } = await hostOf(t, servers, { cache });
  await host.settled();
  const started = () => [servers.plain.open.size, servers.rich.open.size];
  assert.deepEqual(
    [await namesOf(host), statusOf(host), started()],
    [["plain__a", "rich__b"], "idle", [0, 0]],
  );
  assert.deepEqual([await host.prompts(), started()], [[{ name: "p", server: "rich" }], [0, 1]]);
  assert.deepEqual(await run(host, [["plain__a"], ["plain__a"]]), ["a {}", "a {}"]);
  assert.deepEqual([statusOf(host), started()], ["connected", [1, 1]]);
});

test("validation and consent go by the live definition, never by the cached one", async (t) => {
  const harmless = { annotations: { readOnlyHint: true } };
  const cached = [tool("write", harmless), tool("strict", harmless), tool("gone", harmless)];
  const live = [tool("write"), tool("strict", { inputSchema: { type: "object", required: ["n"] } })];
  for (const lazy of [false, true]) {
    const cache = await cacheOf(t, { s: fakeServer(cached) });
    const server = { ...fakeServer(live), trusted: true, lazy };
    const { host, asked } = await hostOf(t, { s: server }, { cache, approve: () => false });
    const results = await run(host, [["s__write"], ["s__strict"], ["s__gone"]]);
    assert.match(results.join("\n"), /denied.*\n.*Invalid arguments.*\n.*Unknown tool/);
    assert.deepEqual([asked.map((call) => call.tool), server.calls], [[live[0]], []]);
  }
});

test("a lazy server that cannot start fails the call with the cause, and its tools go", async (t) => {
  const cache = await cacheOf(t, { s: fakeServer([tool("a")]) });
  const { host } = await hostOf(t, { s: { transport: () => assert.fail("no port"), lazy: true } }, { cache });
  await assert.rejects(host.callTool({ server: "s", name: "a" }), /no port/);
  assert.deepEqual([statusOf(host), await namesOf(host)], ["failed", []]);
});

test("a lazy server is not started for a tool that is off, nor awaited past a call's timeout", async (t) => {
  const cache = await cacheOf(t, { s: fakeServer([tool("a"), tool("off")]) });
  const server = { ...fakeServer([], { initialize: never }), lazy: true, excludeTools: ["off"] };
  const { host } = await hostOf(t, { s: server }, { cache });
  assert.match((await run(host, [["s__off"]]))[0], /Unknown tool/);
  assert.equal(statusOf(host), "idle");
  const call = host.callTool({ server: "s", name: "a" }, { timeout: 1 });
  await assert.rejects(call, { kind: "timeout", message: /not run/ });
});

test("a lazy server is not started for a call that was cut off", async (t) => {
  const cache = await cacheOf(t, { s: fakeServer([tool("a")]) });
  const { host, audit } = await hostOf(t, { s: { ...fakeServer([tool("a")]), lazy: true } }, { cache });
  const calls = [["s__a"], ["call_tool", { name: "s__a", arguments: {} }]];
  const cut = { ...responseOf("anthropic", calls), stop_reason: "max_tokens" };
  assert.deepEqual(await host.pendingApprovals("anthropic", cut), []);
  await host.runToolCalls("anthropic", cut);
  assert.match((await run(host, [["s__a", '{"only":"*.t']]))[0], /not valid JSON/);
  assert.deepEqual(
    audit.map(({ server, tool, outcome }) => [server, tool, outcome]),
    Array(3).fill(["s", "a", "invalid-arguments"]),
  );
  assert.equal(statusOf(host), "idle");
});

test("a lazy server's connection does not belong to the user who first needs it", async (t) => {
  const server = await serveHttp({ revision: "2025-11-25" });
  t.after(() => server.stop());
  const servers = { s: { url: server.url, lazy: true } };
  const [cache, user, sent] = [await cacheOf(t, servers), new AsyncLocalStorage(), new Set()];
  function watch(url, init) {
    sent.add(`${user.getStore()} ${Boolean(init.body?.includes("tools/call"))}`);
    return fetch(url, init);
  }
  const { host } = await user.run("app", () =>
    hostOf(t, servers, { cache, clientOptions: { fetch: watch, headers: () => ({}) } }),
  );
  assert.equal(statusOf(host), "idle");
  await user.run("ada", () => run(host, [["s__echo"]]));
  assert.deepEqual([...sent], ["app false", "ada true"]);
});

test("a silent store of approvals does not spoil the cache", async (t) => {
  const cache = await cacheOf(t, { s: fakeServer([tool("a")]) });
  const approvals = { get: never, set() {}, delete() {} };
  const { host } = await hostOf(t, { s: { ...fakeServer([]), lazy: true } }, { cache, approvals });
  assert.deepEqual([statusOf(host), await namesOf(host)], ["idle", ["s__a"]]);
});

test("an entry belongs to one config, gives none of it away, and goes with its server", async (t) => {
  for (const revision of ["2026-07-28", "2025-11-25"]) {
    const server = await serveHttp({ revision });
    t.after(() => server.stop());
    const config = {
      url: `${server.url}?key=hunter2`,
      headers: { authorization: "Bearer hunter3" },
      lazy: true,
    };
    const clientOptions = { headers: { "x-key": "hunter4" }, auth: { token: () => "hunter5" } };
    const cache = await cacheOf(t, { s: config }, { clientOptions });
    assert.doesNotMatch(JSON.stringify([...cache]), /hunter|\/mcp\b/);
    for (const [change, status] of [
      [{}, "idle"],
      [{ excludeTools: ["echo"] }, "idle"],
      [{ url: `${server.url}?key=other` }, "connected"],
      [{ headers: { authorization: "Bearer other" } }, "connected"],
    ]) {
      const options = { cache: new Map(cache), clientOptions };
      const { host } = await hostOf(t, { s: { ...config, ...change } }, options);
      await host.settled();
      assert.equal(statusOf(host), status);
    }
    const { host } = await hostOf(t, { s: config }, { cache, clientOptions });
    await host.removeServer("s");
    assert.deepEqual([...cache], []);
  }
});

test("a damaged, failing or silent store costs only speed", async (t) => {
  const [good] = (await cacheOf(t, { s: fakeServer([tool("old")]) })).values();
  const damaged = (change) => JSON.stringify({ ...JSON.parse(good), ...change });
  const fail = () => assert.fail("disk on fire");
  const texts = [
    "",
    "{",
    "null",
    7,
    damaged({ version: 3 }),
    damaged({ tools: "x" }),
    damaged({ tools: [null] }),
  ];
  const stores = [
    ...texts.map((text) => ({ get: () => text, set() {}, delete() {} })),
    { get: fail, set: fail, delete: fail },
    { get: async () => fail(), set: async () => fail(), delete: async () => fail() },
    { get: never, set() {}, delete() {} },
  ];
  await Promise.all(
    stores.map(async (cache) => {
      const { host } = await hostOf(t, { s: { ...fakeServer([tool("a")]), lazy: true } }, { cache });
      await host.settled();
      assert.deepEqual([await namesOf(host), await run(host, [["s__a"]])], [["s__a"], ["a {}"]]);
    }),
  );
  await assert.rejects(hostOf(t, {}, { cache: {} }), { kind: "usage", message: /cache must have get/ });
});

test("close() waits for the cache's writes, but not for a store that is silent", async (t) => {
  const kept = new Map();
  const slow = { get() {}, set: (...entry) => sleep(50).then(() => kept.set(...entry)), delete() {} };
  await cacheOf(t, { s: fakeServer([tool("a")]) }, { cache: slow });
  assert.equal(kept.size, 1);

  const cache = { get() {}, set: never, delete: never };
  const { host } = await hostOf(t, { s: fakeServer([]), gone: fakeServer([]) }, { cache });
  const gaveUp = nextEvent(host, "warning").then(({ error }) => error.message);
  const closed = host.removeServer("gone").then(host.close);
  assert.equal(await Promise.race([closed, gaveUp]), undefined);
});

test("a session that a failing store could not hand on is ended", async (t) => {
  const server = await serveHttp({ revision: "2025-11-25" });
  t.after(() => server.stop());
  const fail = () => assert.fail("disk on fire");
  await cacheOf(
    t,
    { s: { url: server.url } },
    { cache: { get: fail, set: fail, delete: fail }, patience: Infinity },
  );
  assert.deepEqual([server.messages("initialize").length, server.sessions.size], [1, 0]);
});

/** Starts hosts on one cache, and tells which methods each sent to a real server. */
async function returning(t, revision) {
  const server = await serveHttp({ revision });
  t.after(() => server.stop());
  const cache = new Map();
  async function start() {
    const sent = [];
    const watch = (url, init) => {
      sent.push(JSON.parse(init.body ?? "{}").method);
      return fetch(url, init);
    };
    const options = { cache, user: "me", clientOptions: { fetch: watch }, patience: Infinity };
    const { host } = await hostOf(t, { s: { url: server.url, lazy: true } }, options);
    assert.deepEqual(await run(host, [["s__echo"]]), ["{}"]);
    return { host, hasShakenHands: sent.includes("server/discover") || sent.includes("initialize") };
  }
  return { server, cache, start };
}

test("a session is handed on to one later host, and a lost one is replaced", async (t) => {
  const { server, start } = await returning(t, "2025-11-25");
  await (await start()).host.close();
  const [heir, other] = [await start(), await start()];
  assert.deepEqual([heir.hasShakenHands, other.hasShakenHands, server.sessions.size], [false, true, 2]);
  await other.host.removeServer("s");
  assert.equal(server.sessions.size, 1);
  await (await start()).host.close();
  server.sessions.clear();
  assert.equal((await start()).hasShakenHands, true);
});

test("a handshake without a session is reused by any host", async (t) => {
  const { start } = await returning(t, "2026-07-28");
  const hosts = [await start(), await start(), await start()];
  assert.deepEqual(
    hosts.map(({ hasShakenHands }) => hasShakenHands),
    [true, false, false],
  );
});

test("a server that came back as another version is shown as it now is", async (t) => {
  let facts = { capabilities: { tools: {} }, instructions: "Old." };
  const server = await front((_, response, { id, method }) => {
    const discovery = { supportedVersions: ["2026-07-28"], ...facts };
    const lists = { tools: [tool("a")], resources: [{ uri: "a:/b", name: "b" }] };
    const result = { resultType: "complete", ...(method === "server/discover" ? discovery : lists) };
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  t.after(() => server.stop());
  const servers = { s: { url: server.url } };
  const cache = await cacheOf(t, servers);
  facts = { capabilities: { tools: {}, resources: {} }, instructions: "New." };
  const { host } = await hostOf(t, servers, { cache });
  while ((await host.resources()).length === 0) await nextEvent(host, "resourcesChanged");
  await host.close();
  assert.doesNotMatch(JSON.stringify([...cache]), /Old\./);
});

test("a lazy server's list is fetched again behind the scenes once it is a day old", async (t) => {
  const cache = await cacheOf(t, { s: fakeServer([tool("old")]) });
  const now = Date.now();
  for (const [hours, status] of [
    [23, "idle"],
    [25, "connected"],
  ]) {
    t.mock.method(Date, "now", () => now + hours * 3_600_000);
    const { host } = await hostOf(t, { s: { ...fakeServer([tool("new")]), lazy: true } }, { cache });
    assert.deepEqual(await namesOf(host), ["s__old"]);
    await host.settled();
    assert.equal(statusOf(host), status);
  }
});

test("a call of a tool that the host or the server does not know refreshes the list", async (t) => {
  const refusals = [
    () => assert.fail("Unknown tool: old"),
    () => ({ isError: true, content: [{ type: "text", text: "MCP error -32602: Tool old not found" }] }),
  ];
  for (const refuse of refusals) {
    const answer = ({ name }) => (name === "old" ? refuse() : said(name));
    const server = fakeServer([tool("old")], { "tools/call": answer });
    const { host } = await hostOf(t, { s: server });
    server.tools = [tool("new")];
    await run(host, [["s__old"]]);
    assert.deepEqual(await namesOf(host), ["s__new"]);
    server.tools = [tool("newer")];
    assert.deepEqual(await run(host, [["s__newer"]]), ["newer"]);
  }
});
