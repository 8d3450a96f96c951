// Users who come, change or leave while something else is under way.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { clientCredentials, oauth } from "mcp-wasm-client/auth";
import { listen } from "../support/listen.mjs";
import { bearer, PROVIDER, signIn, startBank } from "./bank.mjs";
import { deferred, hostOf, namesOf } from "./support.mjs";

const asking = new AsyncLocalStorage();
const user = () => asking.getStore();
const pay = async (host, options) =>
  (await host.callTool({ server: "bank", name: "pay" }, options)).content[0].text;
const count = (bank, method) => bank.heard.filter((request) => request.method === method).length;

/** Another object over the same rows, as another process has. */
const viewOf = (rows) => ({
  get: (key) => rows.get(key),
  set: (key, value) => rows.set(key, value),
  delete: (key) => rows.delete(key),
});

test("more users at once than the host keeps are all served, and the idle ones then make room", async (t) => {
  const bank = await startBank(t);
  const users = Array.from({ length: 270 }, (_, index) => `u${index}`);
  const allAsked = deferred();
  const approve = () => {
    if (asked.length === users.length) allAsked.resolve(true);
    return allAsked.promise;
  };
  const options = { user, approve, clientOptions: { headers: () => bearer(user()) } };
  const { host, asked } = await hostOf(t, { bank: { url: bank.url } }, options);
  assert.deepEqual(await Promise.all(users.map((name) => asking.run(name, pay, host))), users);
  await asking.run("late", pay, host);
  while (bank.sessions.size > 256) await sleep(10, undefined, { signal: t.signal });
  await host.close();
  assert.deepEqual([bank.trespasses, bank.sessions.size], [[], 0]);
});

test("a yes does not pass to a key or an account that came during the question", async (t) => {
  const bank = await startBank(t);
  const rows = new Map();
  const [auth, elsewhere] = [0, 1].map(() => oauth({ ...PROVIDER, store: viewOf(rows) }));
  await signIn(auth, bank.url, "ann");
  let key = "ann";
  for (const [options, change] of [
    [{ clientOptions: { headers: () => bearer(key) } }, () => (key = "bob")],
    [{ user: "me", clientOptions: { auth } }, () => signIn(elsewhere, bank.url, "bob")],
  ]) {
    const { host } = await hostOf(t, { bank: { url: bank.url } }, options);
    const approve = async () => {
      await change();
      return "always";
    };
    await assert.rejects(pay(host, { approve }), { kind: "denied", message: /credentials changed/ });
    assert.equal(await pay(host), "bob");
  }
  assert.deepEqual([bank.trespasses, count(bank, "tools/call")], [[], 2]);
});

test("a user who was refused gets their options anew", async (t) => {
  const bank = await startBank(t);
  const keys = new Map();
  const options = { user, clientOptions: () => ({ headers: bearer(keys.get(user())) }) };
  const { host } = await hostOf(t, { bank: { url: bank.url } }, options);
  await assert.rejects(asking.run("ann", pay, host), { kind: "auth" });
  keys.set("ann", "ann");
  assert.equal(await asking.run("ann", pay, host), "ann");
});

test("a user who signs in while connecting has their tools at once", async (t) => {
  const bank = await startBank(t);
  const signedIn = new Set();
  const auth = {
    token: () => (signedIn.has(user()) ? user() : undefined),
    onUnauthorized: () => void (user() && signedIn.add(user())),
  };
  const { host } = await hostOf(t, { bank: { url: bank.url } }, { user, clientOptions: { auth } });
  assert.deepEqual(await asking.run("ann", namesOf, host), ["bank__pay", "bank__of_ann"]);
  assert.equal(await asking.run("bob", pay, host), "bob");
  assert.deepEqual(bank.trespasses, []);
});

test("a service keeps its approval and session through new tokens and restarts", async (t) => {
  const bank = await startBank(t);
  const [cache, approvals, questions] = [new Map(), new Map(), []];
  for (let run = 0; run < 2; run++) {
    const auth = clientCredentials({ issuer: new URL(bank.url).origin, clientId: "app", clientSecret: "s" });
    const options = { cache, approvals, approve: () => "always", clientOptions: { auth } };
    const { host, asked } = await hostOf(t, { bank: { url: bank.url } }, options);
    assert.equal(await pay(host), "app");
    await host.close();
    questions.push(...asked);
  }
  assert.deepEqual([questions.length, count(bank, "initialize")], [1, 1]);
});

test("a host that closes while it takes a stored session leaves it to the next", async (t) => {
  const bank = await startBank(t);
  const rows = new Map();
  const open = (cache) => hostOf(t, { bank: { url: bank.url, headers: bearer("ann") } }, { cache });
  const payOnce = async () => {
    const { host } = await open(rows);
    await pay(host);
    await host.close();
  };
  await payOnce();
  const [taking, closing] = [deferred(), deferred()];
  const { host } = await open({
    ...viewOf(rows),
    async delete(key) {
      taking.resolve();
      await closing.promise;
      rows.delete(key);
    },
  });
  await taking.promise;
  await Promise.all([host.close(), closing.resolve()]);
  await payOnce();
  assert.deepEqual([count(bank, "initialize"), bank.sessions.size], [1, 1]);
});

test("a server that hangs holds up a user's first list, and not their next", async (t) => {
  const [bank, hung] = await Promise.all([startBank(t), listen(() => {})]);
  t.after(() => hung.stop());
  const servers = { bank: { url: bank.url }, hung: { url: hung.origin } };
  const options = { user, patience: 0, clientOptions: { headers: () => bearer(user()) } };
  const { host } = await hostOf(t, servers, options);
  const first = asking.run("ann", namesOf, host).catch(() => {});
  await asking.run("ann", pay, host);
  const now = performance.now.bind(performance);
  t.mock.method(performance, "now", () => now() + 10_000);
  const next = asking.run("ann", namesOf, host);
  assert.deepEqual(await Promise.race([first.then(() => "first"), next]), ["bank__pay", "bank__of_ann"]);
});
