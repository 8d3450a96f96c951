import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createHost } from "mcp-wasm-client/host";
import { serveHttp } from "../servers/http.mjs";
import { listen } from "../support/listen.mjs";
import { deferred, fakeServer, hostOf, namesOf, nextEvent, run, statusOf, tool } from "./support.mjs";

const statuses = (host) => Object.fromEntries(host.servers().map(({ name, status }) => [name, status]));
const never = () => new Promise(() => {});

test("a dead, slow, signed-out or unstartable server holds up no other", async (t) => {
  const gate = deferred();
  const [dead, locked] = await Promise.all([
    listen((_, response) => response.writeHead(500).end()),
    listen((_, response) => response.writeHead(401).end()),
  ]);
  t.after(() => [dead.stop(), locked.stop()]);
  const { host } = await hostOf(
    t,
    {
      slow: fakeServer([], { "tools/list": () => gate.promise }),
      good: fakeServer([tool("a")]),
      dead: { url: dead.origin },
      locked: { url: locked.origin },
      local: { command: "anything" },
      broken: { transport: () => assert.fail("no transport") },
      empty: null,
      off: { url: dead.origin, disabled: true },
    },
    { patience: 500 },
  );
  assert.deepEqual(await run(host, [["good__a"]]), ["a {}"]);
  assert.deepEqual([await namesOf(host), statuses(host).slow], [["good__a"], "connecting"]);
  assert.match((await run(host, [["slow__late"]]))[0], /not connected \(connecting\)/);

  gate.resolve({ tools: [tool("late")] });
  await host.settled();
  assert.deepEqual(await namesOf(host), ["slow__late", "good__a"]);
  assert.deepEqual(Object.values(statuses(host)).slice(2), [
    "failed",
    "needs-auth",
    "failed",
    "failed",
    "failed",
    "disabled",
  ]);
  const [, , http, auth, local, broken, empty] = host.servers().map(({ error }) => error);
  assert.deepEqual([http.status, auth.kind, local.kind, empty.kind], [500, "auth", "unsupported", "usage"]);
  assert.match(broken.message, /no transport/);
  assert.equal(host.client("dead"), undefined);
  assert.equal(host.client("good").serverInfo.name, "fake");
});

test("servers are added, switched off, replaced and removed while running", async (t) => {
  const [first, second] = [fakeServer([tool("a")]), fakeServer([tool("b")])];
  const { host } = await hostOf(t, {});
  const heard = [];
  host.on("status", ({ status }) => heard.push(status));
  host.on("removed", () => heard.push("removed"));

  assert.equal((await host.addServer("s", first)).status, "connected");
  const snapshot = host.servers();
  assert.equal(host.servers(), snapshot);
  assert.equal((await host.setServerEnabled("s", false)).config.disabled, true);
  assert.deepEqual([await namesOf(host), first.open.size, snapshot[0].status], [[], 0, "connected"]);
  await host.setServerEnabled("s", true);
  await host.addServer("s", second);
  assert.deepEqual([await namesOf(host), first.open.size], [["s__b"], 0]);
  await host.removeServer("s");
  assert.deepEqual([host.servers(), second.open.size], [[], 0]);
  const joined = ["connecting", "connected"];
  assert.deepEqual(heard, [...joined, "disabled", ...joined, ...joined, "removed"]);
  await assert.rejects(host.reconnect("s"), { kind: "usage" });
});

test("quick changes, from listeners too, leave one client open, and closing leaves none", async (t) => {
  const [server, silent] = [fakeServer([tool("a")]), fakeServer([], { "tools/list": never })];
  const { host } = await hostOf(t, { server, silent }, { patience: 0 });
  const stop = host.on("toolsChanged", () => [stop(), host.reconnect("server")]);
  await Promise.all([false, true, false, true].map((enabled) => host.setServerEnabled("server", enabled)));
  await host.reconnect("server");
  assert.deepEqual([statuses(host).server, server.open.size], ["connected", 1]);
  await host.close();
  assert.deepEqual([server.open.size, silent.open.size], [0, 0]);
  await assert.rejects(host.tools("gemini"), { kind: "closed" });
  await assert.rejects(host.addServer("late", server), { kind: "closed" });
});

test("after a sign-in, reconnect() brings a server back; each server gets only its own headers", async (t) => {
  const server = await serveHttp({ revision: "2026-07-28" });
  t.after(() => server.stop());
  const sent = new Set();
  let signedIn = false;
  const clientOptions = (name) => ({
    headers: async () => ({ "x-key": "shared", "x-app": "chat" }),
    fetch(url, init) {
      const headers = new Headers(init.headers);
      sent.add(`${name} ${headers.get("x-key")} ${headers.get("x-app")}`);
      return signedIn || name === "open" ? fetch(url, init) : new Response(null, { status: 401 });
    },
  });
  const servers = { locked: { url: server.url, headers: { "X-Key": "own" } }, open: { url: server.url } };
  const { host } = await hostOf(t, servers, { clientOptions });
  await host.settled();
  assert.deepEqual(statuses(host), { locked: "needs-auth", open: "connected" });
  signedIn = true;
  assert.equal((await host.reconnect("locked")).status, "connected");
  assert.deepEqual([...sent].sort(), ["locked own chat", "open shared chat"]);

  const echo = { server: "locked", name: "echo" };
  signedIn = false;
  await assert.rejects(host.callTool(echo), { kind: "auth" });
  assert.equal(statuses(host).locked, "needs-auth");
  signedIn = true;
  await host.callTool(echo);
  assert.equal(statuses(host).locked, "connected");
});

test("a connection that ends for good shows its cause and takes its tools along", async (t) => {
  const transport = fakeServer([tool("a")]).transport();
  const { host } = await hostOf(t, { s: { transport } });
  const failed = nextEvent(host, "status", ({ status }) => status === "failed");
  transport.onerror(new Error("cable cut"));
  transport.onclose();
  assert.match((await failed).error.message, /cable cut/);
  assert.deepEqual(await namesOf(host), []);
});

test("the catalogue follows list changes, and keeps the last good list", async (t) => {
  const server = fakeServer([tool("a")], {
    "tools/list": () => ({ tools: server.tools ?? assert.fail("down") }),
  });
  const { host } = await hostOf(t, { s: server });
  const changed = nextEvent(host, "toolsChanged");
  server.setTools([tool("b")]);
  assert.deepEqual([await namesOf(host), await changed], [["s__b"], { server: "s" }]);
  const warned = nextEvent(host, "warning");
  server.setTools(undefined);
  assert.deepEqual([await namesOf(host), (await warned).error.kind], [["s__b"], "rpc"]);
});

test("a server that failed is tried again, ever less often, until it is back", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const server = fakeServer([tool("a")]);
  const tries = { flaky: 0, misused: 0 };
  let isDown = true;
  const flaky = () => (++tries.flaky && isDown ? assert.fail("down") : server.transport());
  const misused = () => ++tries.misused;
  const { host } = await hostOf(t, { flaky: { transport: flaky }, misused: { transport: misused } });
  const heard = [];
  host.on("status", ({ status }) => heard.push(status));
  const pass = async (seconds) => {
    for (let step = 0; step < seconds * 4; step++) t.mock.timers.tick(await nextTurn(250));
  };
  await pass(60);
  assert.ok(tries.flaky >= 6 && tries.flaky <= 7, `${tries.flaky} tries`);
  isDown = false;
  await pass(130);
  assert.deepEqual([heard, await namesOf(host), tries.misused], [["connected"], ["flaky__a"], 1]);
  t.mock.timers.reset();
});

test("a server that was switched off or removed is not tried again", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let tries = 0;
  const down = { transport: () => assert.fail(`try ${++tries}`) };
  const { host } = await hostOf(t, { off: down, gone: down });
  await Promise.all([host.setServerEnabled("off", false), host.removeServer("gone")]);
  t.mock.timers.tick(await nextTurn(600_000));
  assert.equal(await nextTurn().then(() => tries), 2);
  t.mock.timers.reset();
});

test("startupTimeout bounds connecting and the first listing, and no call", async (t) => {
  const { host } = await hostOf(t, {
    mute: { ...fakeServer([], { initialize: never }), startupTimeout: 20 },
    unlisted: { ...fakeServer([], { "tools/list": never }), startupTimeout: 20 },
  });
  for (const { error } of host.servers()) assert.match(error.message, /startupTimeout of 20 ms/);
  const slow = { ...fakeServer([tool("a")], { "tools/call": never }), startupTimeout: 600_000 };
  const other = await hostOf(t, { slow }, { clientOptions: { timeout: 20 } });
  await assert.rejects(other.host.callTool({ server: "slow", name: "a" }), { kind: "timeout" });
});

test("a server's status follows its client through an outage", async (t) => {
  const server = fakeServer([tool("a")]);
  const { host } = await hostOf(t, { s: server });
  const heard = [];
  host.on("status", ({ status }) => heard.push(status));
  server.hangUp();
  await nextEvent(host, "status", ({ status }) => status === "connected");
  assert.deepEqual([heard, statusOf(host)], [["reconnecting", "connected"], "connected"]);
});

test("changes are told, and calls run, during a storm of changes", async (t) => {
  let version = 0;
  const server = fakeServer([], {
    "tools/list"() {
      server.notify("tools/list_changed");
      return nextTurn({ tools: [tool("steady"), tool(`v${version++}`)] });
    },
  });
  const { host } = await hostOf(t, { s: server });
  for (let round = 0; round < 3; round++) await nextEvent(host, "toolsChanged");
  assert.deepEqual(await run(host, [["s__steady"]]), ["steady {}"]);
});

test("only real changes are told, and never from within the change", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer([tool("a"), tool("b")]) });
  const heard = [];
  host.on("status", ({ config }) => heard.push(config.excludeTools));
  host.on("toolsChanged", () => {
    heard.push("toolsChanged");
    host.setToolEnabled("s", "a", false);
    host.setServerEnabled("s", true);
    host.forgetApproval("s");
  });
  host.setToolEnabled("s", "b", false);
  assert.deepEqual(heard, []);
  await nextTurn();
  assert.deepEqual(heard, [["b"], "toolsChanged", ["b", "a"], "toolsChanged"]);
});

test("a listener that never stops changing things freezes nothing", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer([tool("a")]) });
  let runs = 0;
  const toggle = () => host.setToolEnabled("s", "a", runs++ % 2 === 1);
  const stop = host.on("toolsChanged", () => runs < 10_000 && toggle());
  toggle();
  await nextTurn();
  stop();
  assert.ok(runs > 2 && runs < 100, `${runs} runs`);
});

test("resources and prompts are gathered, past a server that fails and one that hangs", async (t) => {
  let uri = "a://1";
  const a = fakeServer([], {
    "resources/list": () => ({ resources: [{ uri, name: "r" }] }),
    "resources/templates/list": () => ({ resourceTemplates: [{ uriTemplate: "a://{n}", name: "t" }] }),
    "prompts/list": () => ({ prompts: [{ name: "p", server: "forged" }] }),
  });
  const b = fakeServer([], { "resources/list": () => assert.fail("down"), "prompts/list": never });
  const { host } = await hostOf(t, { b, a });
  assert.deepEqual(await host.resources(), [{ uri, name: "r", server: "a" }]);
  assert.deepEqual(await host.resourceTemplates(), [{ uriTemplate: "a://{n}", name: "t", server: "a" }]);
  assert.deepEqual(await host.prompts(), [{ name: "p", server: "a" }]);
  const changed = nextEvent(host, "resourcesChanged");
  uri = "a://2";
  a.notify("resources/list_changed");
  await changed;
  assert.equal((await host.resources())[0].uri, "a://2");
});

test("tools that a server forgot to declare are offered, and one that has none connects", async (t) => {
  const initialize = () => ({
    protocolVersion: "2025-11-25",
    serverInfo: { name: "fake", version: "1" },
    capabilities: {},
  });
  const { host } = await hostOf(t, {
    some: fakeServer([tool("a")], { initialize }),
    none: fakeServer([], { initialize, "tools/list": () => assert.fail("no tools here") }),
  });
  assert.deepEqual([await namesOf(host), statuses(host).none], [["some__a"], "connected"]);
});

test("a misspelt option gets a warning", async (t) => {
  const { host } = await hostOf(t, {}, { aprovals: new Map() });
  assert.match((await nextEvent(host, "warning")).error.message, /aprovals is not known.*approvals/);
});

test("wrong use is named", async (t) => {
  await assert.rejects(createHost({ servers: {} }), { kind: "usage", message: /approve/ });
  await assert.rejects(createHost({ approve: () => true }), { kind: "usage", message: /servers/ });
  const { host } = await hostOf(t, {});
  await assert.rejects(host.tools("openai"), { kind: "usage", message: /openai-chat/ });
  await assert.rejects(host.tools("gemini", { limit: -1 }), { kind: "usage" });
  const promised = await hostOf(t, { s: fakeServer([]) }, { clientOptions: async () => ({}) });
  assert.match(promised.host.servers()[0].error.message, /not a promise/);
  assert.throws(() => host.on("tools", () => {}), { kind: "usage" });
});

test("a call waits through reconnect(), and goes by what the server then lists", async (t) => {
  const server = fakeServer([tool("a")]);
  const { host, asked } = await hostOf(t, { s: server }, { approve: () => "always" });
  await run(host, [["s__a"]]);
  server.tools = [tool("a", { description: "Changed" })];
  host.reconnect("s");
  const call = run(host, [["s__a"]]);
  await Promise.resolve();
  host.reconnect("s");
  assert.deepEqual([await call, asked.length], [["a {}"], 2]);
});

test("a call that close() overtakes is told so, and not that its tool is unknown", async (t) => {
  for (const head of [() => {}, nextTurn]) {
    let isStuck = false;
    const server = fakeServer([], { "tools/list": () => (isStuck ? never() : { tools: [tool("a")] }) });
    const { host, audit } = await hostOf(t, { s: server });
    isStuck = true;
    host.reconnect("s");
    const turn = run(host, [["s__a"]]);
    await head();
    await host.close();
    assert.match((await turn)[0], /host is closed|no longer available/);
    assert.equal(audit[0].outcome, "failed");
  }
});

test("servers that have no keys to read are refused", async (t) => {
  const entries = [["s", fakeServer([])]];
  for (const servers of [new Map(entries), entries, Promise.resolve({})]) {
    await assert.rejects(hostOf(t, servers), { kind: "usage", message: /plain object/ });
  }
  const { host } = await hostOf(t, { entries: fakeServer([]) });
  assert.equal(statusOf(host), "connected");
});

test("clientOptions may be an instance of a class", async (t) => {
  const server = await serveHttp({ revision: "2026-07-28" });
  t.after(() => server.stop());
  class Named {
    get clientInfo() {
      return { name: "classy", version: "1" };
    }
  }
  class Options extends Named {
    #key = "k";
    headers() {
      return { "x-key": this.keyTwice() };
    }
    fetch(url, init) {
      return fetch(`${url}?${this.#key}`, init);
    }
    keyTwice() {
      return this.#key.repeat(2);
    }
  }
  const servers = { plain: { url: server.url }, keyed: { url: server.url, headers: { "x-own": "1" } } };
  const { host } = await hostOf(t, servers, { clientOptions: new Options(), patience: Infinity });
  const warnings = [];
  host.on("warning", ({ error }) => warnings.push(error.message));
  assert.deepEqual(await run(host, [["plain__echo"], ["keyed__echo"]]), ["{}", "{}"]);
  for (const { url, headers, message } of server.requests) {
    assert.deepEqual([url, headers["x-key"]], ["/mcp?k", "kk"]);
    assert.match(JSON.stringify(message), /classy/);
  }
  assert.deepEqual(warnings, []);
});
