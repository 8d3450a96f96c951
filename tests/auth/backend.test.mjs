// What a backend needs: start() and finish(), manual mode, the change event, and one provider for many users.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { connect } from "mcp-wasm-client";
import { jwtBearer } from "mcp-wasm-client/auth";
import {
  call,
  ISSUER,
  json,
  REDIRECT_URI,
  refusal,
  SERVER,
  scripted,
  TOKEN_ENDPOINT,
  tokenOf,
} from "./support/scripted.mjs";

const NEEDS_SIGN_IN = { kind: "auth", data: { signInNeeded: true, server: SERVER } };
const NOT_WAITING = { kind: "auth", message: /No sign-in is waiting/ };

test("in manual mode a call asks for a sign-in, and only signIn() begins one", async () => {
  const world = scripted();
  const auth = world.oauth({ mode: "manual" });
  await assert.rejects(world.connect(auth), NEEDS_SIGN_IN);
  await assert.rejects(world.connect(auth), ({ message }) => !/click/.test(message));
  assert.deepEqual([world.visits, world.sentTo(`${ISSUER}/register`)], [[], []]);

  await auth.signIn(SERVER);
  const client = await world.connect(auth);
  world.valid.clear();
  await call(client);
  assert.equal(world.visits.length, 1);
});

test("start() opens nothing, and another provider on the store finishes it, once", async () => {
  const [world, store] = [scripted(), new Map()];
  const provider = () => world.oauth({ store, authorize: assert.fail });
  const callback = await world.authorize(await provider().start(new URL(SERVER)));
  await assert.rejects(world.oauth().finish(callback), NOT_WAITING);
  await assert.rejects(world.oauth({ store, clientId: "other" }).finish(callback), NOT_WAITING);

  const outcomes = await Promise.allSettled([
    provider().finish(callback),
    provider().finish(new URL(callback)),
  ]);
  assert.deepEqual(outcomes[0].value, { server: SERVER });
  assert.match(outcomes[1].reason.message, NOT_WAITING.message);
  assert.equal(world.sentTo(TOKEN_ENDPOINT).length, 1);
  assert.equal(await tokenOf(provider()), "access-1");
  assert.doesNotMatch([...store.values()].join(), /verifier/);
});

/** A backend whose store is a database. `provider` gives the one for a request. */
function backend(world, { keepsProvider = false } = {}) {
  const rows = new Map();
  const store = {
    get: (key) => rows.get(key),
    set: (key, text) => rows.set(key, text),
    delete: (key) => rows.delete(key),
  };
  const kept = keepsProvider && world.oauth({ store: rows, mode: "manual" });
  const provider = () => kept || world.oauth({ store: { ...store }, mode: "manual" });
  return {
    connect: () => world.connect(provider()),
    signIn: async () => provider().finish(await world.authorize(await provider().start(SERVER))),
  };
}

for (const keepsProvider of [false, true]) {
  const kind = keepsProvider ? "one provider" : "a provider for each request";

  for (const refresh_token of ["refresh", undefined]) {
    test(`${kind}, ${refresh_token ?? "no refresh"}: a server that takes no token causes no loop`, async (t) => {
      t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
      const world = scripted();
      world.routes[SERVER] = () => refusal(world.challenge);
      world.routes[TOKEN_ENDPOINT] = () => world.issue({ refresh_token });
      const app = backend(world, { keepsProvider });
      const isFinal = ({ message, data }) => /has just issued/.test(message) && !data;
      for (let visit = 0; visit < 2; visit++) {
        await assert.rejects(app.connect(), NEEDS_SIGN_IN);
        await app.signIn();
        await Promise.all([1, 2].map(() => assert.rejects(app.connect(), isFinal)));
        t.mock.timers.tick(60_000);
      }
    });
  }

  test(`${kind}: a session that ends after its first use, or long before it, needs a sign-in`, async (t) => {
    t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
    const world = scripted();
    world.routes[TOKEN_ENDPOINT] = () => world.issue({ refresh_token: undefined });
    const app = backend(world, { keepsProvider });
    for (const meanwhile of [app.connect, () => t.mock.timers.tick(60_000)]) {
      await app.signIn();
      await meanwhile();
      world.valid.clear();
      await assert.rejects(app.connect(), NEEDS_SIGN_IN);
    }
  });

  test(`${kind}: a refused refresh needs a sign-in, however new the tokens are`, async () => {
    const world = scripted();
    const app = backend(world, { keepsProvider });
    await app.signIn();
    world.valid.clear();
    world.routes[TOKEN_ENDPOINT] = () => json({ error: "invalid_grant" }, 400);
    await assert.rejects(app.connect(), NEEDS_SIGN_IN);
  });
}

for (const [status, error, message] of [
  [401, "invalid_token", /to sign in\./],
  [403, "insufficient_scope", /to sign in for more scopes\./],
]) {
  test(`the next provider's start() asks for the scope that one tool's ${status} named`, async () => {
    const world = scripted();
    const app = backend(world);
    await app.signIn();
    const client = await app.connect();
    const challenge = `${world.challenge}, error="${error}", scope="write"`;
    world.routes[SERVER] = (request) =>
      request.body.includes("tools/call") ? refusal(challenge, status) : world.answer(request);
    await assert.rejects(call(client), { ...NEEDS_SIGN_IN, message });
    await app.signIn();
    assert.equal(world.visits[1].scope, "write");
  });
}

test("a scope that the first sign-in asked for, and did not get, is asked for once more", async () => {
  const world = scripted();
  const app = backend(world);
  world.challenge += ', scope="read write"';
  world.routes[TOKEN_ENDPOINT] = () => world.issue({ scope: "read" });
  await assert.rejects(app.connect(), NEEDS_SIGN_IN);
  await app.signIn();
  const client = await app.connect();
  world.routes[SERVER] = () => refusal('Bearer error="insufficient_scope", scope="write"', 403);
  await assert.rejects(call(client), NEEDS_SIGN_IN);
  await app.signIn();
  await assert.rejects(call(client), { status: 403, message: /did not help/ });
});

test("a started sign-in ends with its time, with a sign-out, or after eight newer ones", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const [world, store] = [scripted(), new Map()];
  const auth = world.oauth({ store, clientId: "app" });
  const start = async () => world.authorize(await auth.start(SERVER));

  const late = await start();
  t.mock.timers.tick(600_001);
  await assert.rejects(auth.finish(late), { ...NEEDS_SIGN_IN, message: /in time/ });

  const callbacks = [];
  for (let count = 0; count < 20; count++) callbacks.push(await start());
  assert.equal(store.size, 1 + 8);
  await assert.rejects(auth.finish(callbacks[11]), NOT_WAITING);
  await auth.finish(callbacks[12]);
  await auth.signOut(SERVER);
  await assert.rejects(auth.finish(callbacks[19]), NOT_WAITING);
  assert.equal(store.size, 0);
});

test("finish() checks the callback, and passes the store no key of a stranger's", async (t) => {
  const [world, store] = [scripted(), new Map()];
  const auth = world.oauth({ store });
  const state = async () => (await auth.start(SERVER)).searchParams.get("state");
  await assert.rejects(auth.finish(`/callback?error=access_denied&state=${await state()}`), {
    kind: "denied",
  });
  await assert.rejects(auth.finish(`/callback?code=c&iss=x&state=${await state()}`), {
    message: /its iss is wrong/,
  });
  const get = t.mock.method(store, "get");
  await assert.rejects(auth.finish(`${REDIRECT_URI}?code=c&state=../../x`), NOT_WAITING);
  assert.equal(get.mock.callCount(), 0);
  for (const url of [undefined, 7, REDIRECT_URI]) await assert.rejects(auth.finish(url), { kind: "usage" });
  assert.deepEqual(world.sentTo(TOKEN_ENDPOINT), []);
});

test("change tells of sign-ins, sign-outs and lost sessions on the provider's store", async () => {
  const [world, store, heard] = [scripted(), new Map(), []];
  const [auth, sibling] = [world.oauth({ store }), world.oauth({ store, mode: "manual" })];
  const stop = auth.on("change", ({ server, signedIn }) => heard.push({ server, signedIn }));
  await world.oauth().signIn(SERVER);
  await world.oauth({ store, clientId: "other" }).signIn(SERVER);
  await auth.signOut(SERVER);
  assert.deepEqual(heard, []);

  await sibling.signIn(SERVER);
  const client = await world.connect(sibling);
  world.valid.clear();
  await call(client);
  world.valid.clear();
  world.routes[TOKEN_ENDPOINT] = ({ form }) =>
    form.code ? world.issue() : json({ error: "invalid_grant" }, 400);
  await assert.rejects(call(client), NEEDS_SIGN_IN);
  await auth.signIn(SERVER);
  await auth.signOut(SERVER);
  stop();
  await auth.signIn(SERVER);
  assert.deepEqual(
    heard,
    [true, false, true, false].map((signedIn) => ({ server: SERVER, signedIn })),
  );
  assert.throws(() => auth.on("changed", () => {}), { kind: "usage" });
});

test("a change listener that fails is reported, and stops nothing", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const auth = scripted().oauth();
  auth.on("change", () => assert.fail("thrown"));
  auth.on("change", async () => assert.fail("rejected"));
  const seen = new Promise((resolve) => auth.on("change", () => resolve(auth.isSignedIn(SERVER))));
  await auth.signIn(SERVER);
  assert.equal(await seen, true);
  assert.deepEqual(
    logged.mock.calls.map((logCall) => logCall.arguments.at(-1).message),
    ["thrown", "rejected"],
  );
});

/** Servers that put the user's name in each token, and a store that answers for the user of the current call. */
function manyUsers() {
  const [world, user, maps] = [
    scripted(),
    new AsyncLocalStorage(),
    { ada: new Map(), bob: new Map(), cy: new Map() },
  ];
  const names = Object.keys(maps);
  const later = (work) => pause(1).then(() => work(maps[user.getStore()]));
  const store = {
    get: (key) => later((map) => map.get(key)),
    set: (key, value) => later((map) => map.set(key, value)),
    delete: (key) => later((map) => map.delete(key)),
  };
  /** Each request that was made in another's context, or with another's token. */
  const strays = [];
  let count = 0;
  world.routes[TOKEN_ENDPOINT] = ({ form }) => {
    const token = `${(form.code ?? form.refresh_token ?? form.assertion).split("-")[0]}-${++count}`;
    world.valid.add(token);
    return json({ access_token: token, refresh_token: token });
  };
  const fetch = (url, init) => {
    const sent = `${new Headers(init.headers).get("authorization")} ${init.body}`.match(/(ada|bob|cy)-\d/);
    if (!user.getStore() || (sent && sent[1] !== user.getStore()))
      strays.push([user.getStore(), url, sent?.[0]]);
    return pause(1).then(() => world.fetch(url, init));
  };
  const authorize = async (url) => (await world.authorize(url)).replace("the-code", `${user.getStore()}-0`);
  const asEach = (work) => Promise.all(names.map((name, index) => user.run(name, work, index)));
  return { world, user, names, store, strays, fetch, authorize, asEach };
}

for (const kind of ["oauth", "jwtBearer"]) {
  test(`${kind}: users of one provider share no sign-in, token or refresh`, async () => {
    const { world, user, names, store, strays, fetch, authorize, asEach } = manyUsers();
    const auth =
      kind === "oauth"
        ? world.oauth({ store, fetch, authorize })
        : jwtBearer({ store, issuer: ISSUER, assertion: () => `${user.getStore()}-0` });
    const twice = (work) => Promise.all([work(), work()]);
    const owners = async () => (await asEach(() => tokenOf(auth))).map((token) => token.split("-")[0]);

    const clients = await asEach(() => twice(() => connect(SERVER, { auth, fetch })));
    assert.deepEqual(await owners(), names);
    assert.equal(world.sentTo(TOKEN_ENDPOINT).length, 3);

    world.valid.clear();
    await asEach((index) => twice(() => call(clients[index][0])));
    assert.deepEqual(await owners(), names);
    assert.equal(world.sentTo(TOKEN_ENDPOINT).length, 6);
    assert.deepEqual(strays, []);
  });
}

test("one user's stalled refresh, missing scope or sign-out does not touch another", async () => {
  const { world, user, store, fetch, authorize, asEach } = manyUsers();
  const auth = world.oauth({ store, fetch, authorize, mode: "manual" });
  await asEach(() => auth.signIn(SERVER));
  const [ada, bob] = await asEach(() => connect(SERVER, { auth, fetch }));

  world.valid.clear();
  const issue = world.routes[TOKEN_ENDPOINT];
  const stalled = new Promise((reached) => {
    world.routes[TOKEN_ENDPOINT] = async (request) => {
      if (request.form.refresh_token?.startsWith("ada")) await new Promise((resume) => reached(resume));
      return issue(request);
    };
  });
  const adasCall = user.run("ada", call, ada);
  const resume = await stalled;
  await user.run("bob", call, bob);
  await user.run("cy", () => auth.signOut(SERVER));
  resume();
  await adasCall;
  assert.deepEqual(await asEach(() => auth.isSignedIn(SERVER)), [true, true, false]);

  world.routes[SERVER] = () => refusal('Bearer error="insufficient_scope", scope="admin"', 403);
  await assert.rejects(user.run("ada", call, ada), NEEDS_SIGN_IN);
  world.routes[SERVER] = world.answer;
  const pages = await asEach(() => auth.start(SERVER));
  assert.deepEqual(
    pages.map(({ searchParams }) => searchParams.get("scope")),
    ["admin", null, null],
  );
});

test("a client's own fetch carries the sign-in that its call needs, and no other user's", async () => {
  const { world, user, store, fetch, authorize, asEach } = manyUsers();
  const [auth, mixed] = [world.oauth({ store, authorize, fetch: undefined }), []];
  await asEach(() => {
    const owner = user.getStore();
    const own = (url, init) => {
      if (user.getStore() !== owner) mixed.push(url);
      return fetch(url, init);
    };
    return connect(SERVER, { auth, fetch: own });
  });
  await asEach(() => auth.signOut(SERVER));
  assert.deepEqual([mixed, world.sentTo(`${ISSUER}/revoke`).length], [[], 6]);
});

test("more users than a provider keeps in memory each stay signed in", async () => {
  const [world, user, records] = [scripted(), new AsyncLocalStorage(), new Map()];
  const auth = world.oauth({
    clientId: "app",
    store: {
      get: (key) => records.get(`${user.getStore()} ${key}`),
      set: (key, value) => records.set(`${user.getStore()} ${key}`, value),
      delete: (key) => records.delete(`${user.getStore()} ${key}`),
    },
  });
  const users = Array.from({ length: 1100 }, (_, index) => index + 1);
  for (const id of users) await user.run(id, () => auth.signIn(SERVER));
  for (const id of users) assert.equal(await user.run(id, tokenOf, auth), `access-${id}`);
});
