// Whose a list, a session or an approval is.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { bearer, PROVIDER, signIn, startBank } from "./bank.mjs";
import { deferred, fakeServer, hostOf, namesOf, nextEvent, statusOf, tool } from "./support.mjs";

const always = () => "always";
const pay = async (host, options, server = "bank") =>
  (await host.callTool({ server, name: "pay" }, options)).content[0].text;
const count = (bank, method) => bank.heard.filter((request) => request.method === method).length;

test("one user keeps their approval and session through a refresh and a restart", async (t) => {
  const bank = await startBank(t);
  const [store, cache, approvals] = [new Map(), new Map(), new Map()];
  await signIn(oauth({ ...PROVIDER, store }), bank.url, "ann");
  const tokens = new Set();
  const questions = [];
  for (let run = 0; run < 3; run++) {
    t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 7_200_000 * run });
    const auth = oauth({ ...PROVIDER, store });
    const options = { cache, approvals, clientOptions: { auth }, approve: always };
    const { host, asked } = await hostOf(t, { bank: { url: bank.url } }, options);
    assert.equal(await pay(host), "ann");
    await host.close();
    t.mock.timers.reset();
    tokens.add(JSON.stringify([...store]).match(/ann\.[\w-]+/)[0]);
    questions.push(...asked);
  }
  assert.deepEqual([tokens.size, questions.length, count(bank, "initialize")], [3, 1, 1]);
});

test("a key that the app renews is the same user only if the app says so", async (t) => {
  for (const [user, expected] of [
    [undefined, 2],
    ["me", 1],
  ]) {
    const bank = await startBank(t);
    let key = "first";
    const options = { user, approve: always, clientOptions: { headers: () => bearer(key) } };
    const { host, asked } = await hostOf(t, { bank: { url: bank.url } }, options);
    await pay(host);
    key = "second";
    assert.equal(await pay(host), "second");
    assert.deepEqual([asked.length, bank.sessions.size, statusOf(host)], [expected, expected, "connected"]);
  }
});

test("headers for tracing tell nobody apart", async (t) => {
  const bank = await startBank(t);
  const headers = () => ({ ...bearer("ann"), traceparent: crypto.randomUUID() });
  const options = { approve: always, clientOptions: { headers } };
  const { host, asked } = await hostOf(t, { bank: { url: bank.url } }, options);
  for (const id of ["1", "2"]) await pay(host, { headers: { "X-Request-Id": id, baggage: id } });
  assert.deepEqual([asked.length, bank.sessions.size], [1, 1]);
});

test("a host that cannot see who is asking remembers nothing private, and says so once", async (t) => {
  const bank = await startBank(t, { revision: "2026-07-28" });
  const asking = new AsyncLocalStorage();
  const headers = () => bearer(asking.getStore() ?? "service");
  const withKey = (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...headers() } });
  const client = await connect(bank.url, { headers });
  t.after(() => client.close());
  for (const [config, clientOptions] of [
    [{ url: bank.url }, { fetch: withKey }],
    [{ url: bank.url }, { headers: () => ({ ...headers(), "x-signature": crypto.randomUUID() }) }],
    [{ client }],
  ]) {
    const [cache, approvals, warnings] = [new Map(), new Map(), []];
    const options = { cache, approvals, clientOptions, approve: always };
    const { host, asked } = await hostOf(t, { bank: config }, options);
    host.on("warning", ({ error }) => error.kind === "usage" && warnings.push(error.message));
    await host.settled();
    for (const user of ["ann", "bob"]) {
      const names = await asking.run(user, async () => {
        assert.equal(await pay(host), user);
        assert.deepEqual(await namesOf(host), ["bank__pay", `bank__of_${user}`]);
        await host.callTool({ server: "bank", name: `of_${user}` }, { approve: () => true });
        return [...(await host.resources()), ...(await host.prompts())].map(({ name }) => name);
      });
      assert.deepEqual(names, [`of_${user}`, `of_${user}`]);
    }
    await host.close();
    assert.deepEqual([asked.length, [...cache], [...approvals], warnings.length], [2, [], [], 1]);
    assert.match(warnings[0], /The option user/);
  }
});

test("the methods that cannot wait go by the user too", async (t) => {
  const bank = await startBank(t);
  const asking = new AsyncLocalStorage();
  const user = () => asking.getStore();
  const servers = { bank: { url: bank.url }, local: fakeServer([tool("pay")]) };
  const options = { user, approve: always, clientOptions: { headers: () => bearer(user()) } };
  const { host, asked } = await asking.run("ann", () => hostOf(t, servers, options));
  const shown = (name) =>
    asking.run(name, () =>
      host.catalogue().map(({ name, alwaysAllowed }) => `${name}${alwaysAllowed ? "!" : ""}`),
    );
  const payBoth = (name) => asking.run(name, () => Promise.all([pay(host), pay(host, {}, "local")]));
  await payBoth("ann");
  assert.deepEqual([shown("bob"), asking.run("bob", () => host.client("bank"))], [["local__pay"], undefined]);
  await payBoth("bob");
  asking.run("bob", () => host.forgetApproval("bank"));
  assert.deepEqual(shown("ann"), ["bank__pay!", "bank__of_ann", "local__pay!"]);
  assert.deepEqual(shown("bob"), ["bank__pay", "bank__of_bob", "local__pay!"]);
  assert.equal(asked.length, 4);
  await host.close();
  assert.deepEqual([bank.trespasses, bank.sessions.size], [[], 0]);
});

test("the methods that cannot wait for an async user give nothing of another's", async (t) => {
  const bank = await startBank(t);
  const asking = new AsyncLocalStorage();
  const options = {
    user: async () => asking.getStore(),
    clientOptions: { headers: () => bearer(asking.getStore()) },
  };
  const { host } = await asking.run("ann", () => hostOf(t, { bank: { url: bank.url } }, options));
  await asking.run("bob", async () => {
    assert.deepEqual([host.catalogue(), host.client("bank")], [[], undefined]);
    assert.deepEqual(await namesOf(host), ["bank__pay", "bank__of_bob"]);
  });
});

test("an async user's withdrawal holds for their very next call, and for nobody else", async (t) => {
  const asking = new AsyncLocalStorage();
  const options = { user: async () => asking.getStore(), approvals: new Map(), approve: always };
  const { host, asked } = await hostOf(t, { bank: fakeServer([tool("pay")]) }, options);
  for (const name of ["ann", "bob"]) await asking.run(name, () => pay(host));
  await asking.run("ann", () => Promise.all([host.forgetApproval("bank", "pay"), pay(host)]));
  await asking.run("bob", () => pay(host));
  assert.equal(asked.length, 3);
});

test("a user who is no string is a clear error, and a yes does not pass to the next user", async (t) => {
  await assert.rejects(hostOf(t, {}, { user: 7 }), { kind: "usage", message: /user must be a string/ });
  let current = "ann";
  const approve = () => {
    current = "bob";
    return true;
  };
  const server = fakeServer([tool("pay")]);
  const { host } = await hostOf(t, { bank: server }, { user: () => current, approve });
  await assert.rejects(pay(host), { kind: "denied", message: /user or their credentials changed/ });
  current = { id: 1 };
  await assert.rejects(pay(host), { kind: "usage", message: /user must be a string/ });
  assert.deepEqual(server.calls, []);
});

test("a store that fails once is no sign-out, and another user's sign-in costs no listing", async (t) => {
  const bank = await startBank(t);
  const [asking, rows] = [new AsyncLocalStorage(), new Map()];
  let isAway = false;
  const at = (key) => (isAway && asking.getStore() === "ann" ? assert.fail("away") : asking.getStore() + key);
  const store = {
    get: (key) => rows.get(at(key)),
    set: (key, value) => rows.set(at(key), value),
    delete: (key) => rows.delete(at(key)),
  };
  const auth = oauth({ ...PROVIDER, store });
  const signInAs = (name) => asking.run(name, signIn, auth, bank.url, name);
  await signInAs("ann");
  const options = { clientOptions: { auth }, approve: always };
  const { host, asked } = await asking.run("ann", () => hostOf(t, { bank: { url: bank.url } }, options));
  await asking.run("ann", () => pay(host));
  await signInAs("bob");
  isAway = true;
  await Promise.all([nextEvent(host, "warning"), signInAs("cy")]);
  isAway = false;
  await asking.run("ann", () => pay(host));
  assert.deepEqual([statusOf(host), asked.length, count(bank, "tools/list")], ["connected", 1, 1]);
});

test("a server whose start met a failing store is tried again", async (t) => {
  const bank = await startBank(t);
  let isAway = true;
  const headers = () => (isAway ? assert.fail("away") : bearer("ann"));
  const { host } = await hostOf(t, { bank: { url: bank.url } }, { clientOptions: { headers } });
  assert.equal(statusOf(host), "failed");
  isAway = false;
  await nextEvent(host, "status", ({ status }) => status === "connected");
  assert.equal(await pay(host), "ann");
});

test("a host has two accounts at one URL through a provider for each name", async (t) => {
  const bank = await startBank(t);
  const providers = {};
  for (const name of ["work", "home"]) {
    providers[name] = oauth({ ...PROVIDER, store: new Map() });
    await signIn(providers[name], bank.url, name);
  }
  const servers = { work: { url: bank.url }, home: { url: bank.url } };
  const { host } = await hostOf(t, servers, { clientOptions: (name) => ({ auth: providers[name] }) });
  assert.deepEqual([await pay(host, {}, "work"), await pay(host, {}, "home")], ["work", "home"]);
  await providers.work.signOut(bank.url);
  assert.deepEqual(await namesOf(host), ["home__pay", "home__of_home"]);
});

test("hosts that overlap never share a session, and leave one open", async (t) => {
  const bank = await startBank(t);
  const options = { cache: new Map(), clientOptions: { headers: bearer("ann") } };
  for (let round = 1; round <= 3; round++) {
    const all = await Promise.all([1, 2, 3].map(() => hostOf(t, { bank: { url: bank.url } }, options)));
    await Promise.all(all.map(({ host }) => pay(host)));
    assert.deepEqual([bank.sessions.size, count(bank, "initialize")], [3, 2 * round + 1]);
    await Promise.all(all.map(({ host }) => host.close()));
    assert.equal(bank.sessions.size, 1);
  }
});

test("a session goes on only with the roots that it was told", async (t) => {
  const bank = await startBank(t);
  const [cache, handshakes] = [new Map(), []];
  for (const project of ["one", "one", "two"]) {
    const clientOptions = { headers: bearer("ann"), roots: [{ uri: `file:///${project}` }] };
    const { host } = await hostOf(t, { bank: { url: bank.url } }, { cache, clientOptions });
    await pay(host);
    await host.close();
    handshakes.push(count(bank, "initialize"));
  }
  assert.deepEqual(handshakes, [1, 1, 2]);
});

test("a command's approvals belong to the folder where it starts", async (t) => {
  const [start, other] = [process.cwd(), mkdtempSync(join(tmpdir(), "folder-"))];
  t.after(() => [process.chdir(start), rmSync(other, { recursive: true })]);
  for (const [cwd, expected] of [
    [undefined, [1, 1, 0]],
    [".", [1, 1, 0]],
    [start, [1, 0, 0]],
  ]) {
    const options = {
      approvals: new Map(),
      approve: always,
      stdio: () => fakeServer([tool("pay")]).transport,
    };
    const questions = [];
    for (const folder of [start, other, start]) {
      process.chdir(folder);
      const { host, asked } = await hostOf(t, { bank: { command: "server", cwd } }, options);
      await pay(host);
      questions.push(asked.length);
    }
    assert.deepEqual(questions, expected);
  }
});

test('"always" answers for the calls that wait in other turns, but not for another user\'s', async (t) => {
  const [asking, answer, names] = [new AsyncLocalStorage(), deferred(), []];
  const approve = () => {
    names.push(asking.getStore());
    if (names.length === 2) answer.resolve("always");
    return answer.promise;
  };
  const { host } = await hostOf(
    t,
    { bank: fakeServer([tool("pay")]) },
    { approve, user: () => asking.getStore() },
  );
  await Promise.all(["ann", "ann", "ann", "bob", "bob"].map((name) => asking.run(name, () => pay(host))));
  assert.deepEqual(names, ["ann", "bob"]);
});
