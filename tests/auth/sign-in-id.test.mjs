// Whose a sign-in is: its id, and that nobody's sign-out is undone.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { clientCredentials, enterpriseManaged, jwtBearer } from "mcp-wasm-client/auth";
import { call, ISSUER, json, refusal, SERVER, scripted, TOKEN_ENDPOINT } from "./support/scripted.mjs";

const RELEASED = JSON.parse(readFileSync(new URL("fixtures/stores-0.1.0.json", import.meta.url)));

const jwt = (claims) =>
  `e30.${Buffer.from(JSON.stringify({ iss: ISSUER, jti: crypto.randomUUID(), ...claims })).toString("base64url")}.c2ln`;

/** A new object each time, as a backend makes for each request. */
const faceOf = (map) => ({
  get: async (key) => map.get(key),
  set: async (key, value) => map.set(key, value),
  delete: async (key) => map.delete(key),
});

async function renew(world, auth) {
  const client = await world.connect(auth);
  world.valid.clear();
  await call(client);
}

test("a sign-in keeps its id through a refresh and a restart, and the next has another", async () => {
  const [world, store, heard] = [scripted(), new Map(), []];
  const auth = world.oauth({ store });
  auth.on("change", ({ signedIn, signInId }) => heard.push([signedIn, signInId]));
  assert.equal(await auth.signInId(SERVER), undefined);
  assert.deepEqual([world.requests, store.size], [[], 0]);

  await auth.signIn(SERVER);
  const first = await auth.signInId(SERVER);
  await renew(world, auth);
  assert.equal(await world.oauth({ store: new Map(store) }).signInId(new URL(SERVER)), first);
  await auth.signOut(SERVER);
  assert.equal(await auth.signInId(SERVER), undefined);

  await auth.signIn(SERVER);
  const second = await auth.signInId(SERVER);
  assert.notEqual(second, first);
  world.routes[TOKEN_ENDPOINT] = () => json({ error: "invalid_grant" }, 400);
  await assert.rejects(renew(world, world.oauth({ store, mode: "manual" })));
  assert.deepEqual(
    heard,
    [first, second].flatMap((id) => [true, false].map((signedIn) => [signedIn, id])),
  );
});

for (const [name, before, after, isKept] of [
  ["the same claims", jwt({ sub: "ann", scope: "read" }), jwt({ sub: "ann", scope: "read write" }), true],
  ["another subject", jwt({ sub: "ann" }), jwt({ sub: "bob" }), false],
  ["another workspace", jwt({ sub: "ann", org: "a" }), jwt({ sub: "ann", org: "b" }), false],
  ["no subject", jwt({}), jwt({}), false],
  ["opaque tokens", "one", "two", false],
]) {
  test(`a step-up with ${name} ${isKept ? "keeps" : "changes"} the id`, async () => {
    const [world, tokens] = [scripted(), [before, after]];
    world.valid = new Set(tokens);
    world.routes[TOKEN_ENDPOINT] = () => json({ access_token: tokens.shift() });
    const auth = world.oauth();
    const client = await world.connect(auth);
    const id = await auth.signInId(SERVER);
    world.routes[SERVER] = (request) =>
      tokens.length
        ? refusal('Bearer error="insufficient_scope", scope="write"', 403)
        : world.answer(request);
    await call(client);
    assert.deepEqual([world.visits.length, (await auth.signInId(SERVER)) === id], [2, isKept]);
  });
}

test("a record of release 0.1.0 has an id that lasts", async () => {
  const service = (store) => clientCredentials({ store, issuer: ISSUER, clientId: "app", clientSecret: "s" });
  for (const name of ["registered itself", "service"]) {
    const [world, map] = [scripted(), new Map(Object.entries(RELEASED[name]))];
    const provider = (store) => (name === "service" ? service(store) : world.oauth({ store }));
    const id = await provider(map).signInId(SERVER);
    assert.match(id, /^.{43}$/);
    assert.deepEqual(Object.fromEntries(map), RELEASED[name]);
    world.routes[TOKEN_ENDPOINT] = () => world.valid.add("new") && json({ access_token: "new" });
    await world.connect(provider(faceOf(map)));
    assert.deepEqual([await provider(map).signInId(SERVER), world.visits], [id, []]);
  }
});

test("the id is the caller's, and a store that fails says nothing", async () => {
  const [world, user, maps] = [scripted(), new AsyncLocalStorage(), { ann: new Map(), bob: new Map() }];
  const own = (method) => (key, value) => maps[user.getStore()][method](key, value);
  const auth = world.oauth({ store: { get: own("get"), set: own("set"), delete: own("delete") } });
  const ids = () => Promise.all(["ann", "bob"].map((name) => user.run(name, auth.signInId, SERVER)));
  await user.run("ann", auth.signIn, SERVER);
  const [ann, nobody] = await ids();
  await user.run("bob", auth.signIn, SERVER);
  assert.deepEqual([nobody, new Set([ann, ...(await ids())]).size], [undefined, 2]);
  for (const ask of [auth.signInId, auth.isSignedIn]) {
    await assert.rejects(user.run("unknown", ask, SERVER), { message: /credential store failed/ });
  }
});

const IDENTITY_PROVIDER = { tokenEndpoint: TOKEN_ENDPOINT, clientId: "at-idp" };
for (const [name, actingFor] of Object.entries({
  clientCredentials: (clientId) => clientCredentials({ issuer: ISSUER, clientId, clientSecret: "s" }),
  jwtBearer: (sub) => jwtBearer({ issuer: ISSUER, assertion: () => jwt({ sub }) }),
  "jwtBearer with an opaque assertion": (assertion) => jwtBearer({ issuer: ISSUER, assertion }),
  enterpriseManaged: (sub) =>
    enterpriseManaged({
      issuer: ISSUER,
      clientId: "app",
      identityProvider: IDENTITY_PROVIDER,
      idToken: jwt({ sub }),
    }),
})) {
  test(`${name} names whom it acts for, before and after it has a token`, async () => {
    const [world, auth] = [scripted(), actingFor("ann")];
    const id = await auth.signInId(SERVER);
    await renew(world, auth);
    assert.deepEqual([await auth.signInId(SERVER), await actingFor("ann").signInId(SERVER)], [id, id]);
    assert.notEqual(await actingFor("bob").signInId(SERVER), id);
  });
}

for (const [way, signIn] of Object.entries({
  "finish()": async (world, auth) => auth.finish(await world.authorize(await auth.start(SERVER))),
  "signIn()": (_world, auth) => auth.signIn(SERVER),
})) {
  test(`another provider's sign-out during ${way} is not undone`, async () => {
    const [world, map] = [scripted(), new Map()];
    const provider = () => world.oauth({ store: faceOf(map), clientId: "app" });
    world.routes[TOKEN_ENDPOINT] = () => provider().signOut(SERVER).then(world.issue);
    await assert.rejects(signIn(world, provider()), { kind: "denied", message: /cancelled/ });
    assert.deepEqual([map.size, world.sentTo(`${ISSUER}/revoke`).length], [0, 2]);
  });
}
