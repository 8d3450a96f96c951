// Three users do things at random, in each way of sharing that the manual allows.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { oauth } from "mcp-wasm-client/auth";
import { createHost } from "mcp-wasm-client/host";
import { seeded } from "../support/seeded.mjs";
import { bearer, PROVIDER, signIn, startBank } from "./bank.mjs";

const ROUNDS = 50;

/** `credentials` says where a user's come from. `isShared` is one host for all, and `isNamed` gives it `user`. */
const WAYS = [
  ...["sign-in", "headers"].flatMap((credentials) =>
    [false, true].flatMap((isShared) => [false, true].map((isNamed) => ({ credentials, isShared, isNamed }))),
  ),
  { credentials: "call", isShared: true, isNamed: false },
  { credentials: "call", isShared: true, isNamed: true },
  { credentials: "fetch", isShared: true, isNamed: true },
  { credentials: "fetch", isShared: false, isNamed: true },
];

async function play(t, { credentials, isShared, isNamed }, revision, seed) {
  const { pick, below } = seeded(seed);
  // An app that names its user says that all their keys are one person's. A sign-in always stands alone.
  const ownerOf = (account) => (isNamed && credentials !== "sign-in" ? account.replace(/\d+$/, "") : account);
  const bank = await startBank(t, { revision, ownerOf });
  const asking = new AsyncLocalStorage();
  const users = ["ann", "bob", "cy"].map((name) => ({ name, tokens: new Map(), failures: 0 }));
  const store = (rowsOf) => {
    const use = (method) => async (key, value) => {
      const user = asking.getStore();
      if (user?.failures > 0 && user.failures-- > 0) throw new Error("The database is away.");
      return rowsOf(user)[method](key, value);
    };
    return { get: use("get"), set: use("set"), delete: use("delete") };
  };
  const [cached, approved, nobody] = [new Map(), new Map(), new Map()];
  const auth = oauth({ ...PROVIDER, store: store((user) => user?.tokens ?? nobody) });
  const headers = () => bearer(asking.getStore()?.account);
  const withKey = (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...headers() } });
  const options = {
    servers: { bank: { url: bank.url, lazy: seed % 2 === 0 } },
    cache: store(() => cached),
    approvals: store(() => approved),
    approve: () => false,
    clientOptions: { "sign-in": { auth }, headers: { headers }, fetch: { fetch: withKey } }[credentials],
  };
  const hosts = new Map();
  t.after(() => Promise.all([...hosts.values()].map((host) => host.close())));
  const keyOf = (user) => (isShared ? "all" : user.name);
  async function restart(user) {
    await hosts.get(keyOf(user))?.close();
    const name = isShared ? () => asking.getStore()?.name : user.name;
    const host = await createHost({ ...options, ...(isNamed && { user: name }) });
    hosts.set(keyOf(user), host);
    await host.settled();
  }

  const always = new Set();
  const counts = { accounts: 0, remembered: 0, listed: 0 };
  async function changeAccount(user) {
    const account = `${user.name}${++counts.accounts}`;
    user.failures = 0;
    if (credentials === "sign-in") await signIn(auth, bank.url, account);
    user.account = account;
  }
  async function call(user) {
    let wasAsked = false;
    const [answer, mayFail] = [pick(["always", true]), !user.account || user.failures > 0];
    const approve = () => {
      wasAsked = true;
      return answer;
    };
    const own = { approve, ...(credentials === "call" && { headers: headers() }) };
    const sent = hosts.get(keyOf(user)).callTool({ server: "bank", name: "pay" }, own);
    const result = await sent.catch((error) =>
      assert.ok(mayFail || /database/.test(error.cause?.message), error),
    );
    if (wasAsked && answer === "always" && user.account) always.add(ownerOf(user.account));
    if (!result) return;
    assert.equal(result.content[0].text, user.account, "whose token was sent");
    assert.ok(wasAsked || always.has(ownerOf(user.account)), `${user.account} never said "always"`);
    counts.remembered += !wasAsked;
  }
  async function list(user) {
    const host = hosts.get(keyOf(user));
    const items = [
      ...(await host.tools("anthropic")),
      ...(await host.resources()),
      ...(await host.prompts()),
    ];
    for (const [, account] of items.flatMap(({ name }) => [...name.matchAll(/of_(\w+)/g)])) {
      assert.equal(ownerOf(account), ownerOf(user.account ?? "nobody"), "whose list was given");
      counts.listed++;
    }
  }
  async function signOut(user) {
    if (credentials !== "sign-in") return;
    user.failures = 0;
    await auth.signOut(bank.url);
    user.account = undefined;
  }
  const failStore = (user) => Object.assign(user, { failures: 1 + below(2) });
  const actions = [call, call, call, call, list, list, changeAccount, signOut, failStore];

  for (const user of users) await asking.run(user, () => changeAccount(user).then(() => restart(user)));
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(users.map((user) => asking.run(user, pick(actions), user)));
    // A request that is on its way when an account changes cannot be called back.
    await sleep(0);
    await Promise.all([...hosts.values()].map((host) => host.settled()));
    if (below(5) > 0) continue;
    const user = Object.assign(pick(users), { failures: 0 });
    // A shared host is made at start-up, or in the first request that needs it.
    await asking.run(isShared ? pick([undefined, user]) : user, restart, user);
  }
  assert.deepEqual(bank.trespasses, []);
  assert.ok(counts.remembered > 0, "an approval was remembered");
  assert.ok(counts.listed > 0 || (credentials === "call" && !isNamed), "a list was given");
}

for (const [index, way] of WAYS.entries()) {
  const hosts = way.isShared ? "one host" : "a host each";
  test(`nothing of one user's reaches another: ${hosts}, ${way.credentials}, ${way.isNamed ? "with" : "no"} user`, async (t) => {
    const seed = Number(process.env.SEED ?? 1) * 100 + index;
    await play(t, way, "2025-11-25", seed);
    await play(t, way, "2026-07-28", seed + 51);
  });
}
