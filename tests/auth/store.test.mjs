import assert from "node:assert/strict";
import { test } from "node:test";
import {
  call,
  ISSUER,
  json,
  REDIRECT_URI,
  SERVER,
  scripted,
  TOKEN_ENDPOINT,
  tokenOf,
} from "./support/scripted.mjs";

// As version 1 wrote them. Users have these on disk: never edit them, and add a new set for a new version.
const VERSION_1 = [
  [
    "session https://mcp.example/mcp -",
    '{"version":1,"issuer":"https://login.example","resource":"https://mcp.example/mcp","tokenEndpoint":"https://login.example/token","revocationEndpoint":"https://login.example/revoke","client":{"id":"old-client","method":"client_secret_post","dynamic":true,"secret":"old-secret"},"scope":"files","accessToken":"old-access","tokenType":"Bearer","refreshToken":"old-refresh","expiresAt":32503680000000,"renewAt":32503679970000}',
  ],
  [
    "client https://login.example https://app.example/callback",
    '{"version":1,"id":"old-client","method":"client_secret_post","dynamic":true,"secret":"old-secret"}',
  ],
];
const [[SESSION], [CLIENT]] = VERSION_1;
const REGISTER = `${ISSUER}/register`;

test("version 1 records still sign in, refresh, revoke and name the client", async () => {
  const world = scripted();
  const auth = world.oauth({ store: new Map(VERSION_1) });
  world.valid.add("old-access");
  const client = await world.connect(auth);
  world.valid.clear();
  await call(client);
  assert.deepEqual(world.sentTo(TOKEN_ENDPOINT)[0].form, {
    grant_type: "refresh_token",
    refresh_token: "old-refresh",
    resource: SERVER,
    client_id: "old-client",
    client_secret: "old-secret",
  });
  await auth.signOut(SERVER);
  assert.equal(world.sentTo(`${ISSUER}/revoke`).length, 2);
  await auth.signIn(SERVER);
  assert.deepEqual(
    world.visits.map((visit) => visit.client_id),
    ["old-client"],
  );
});

test("what is written carries its version, issuer and resource, and not the app's secret", async () => {
  const [world, store] = [scripted(), new Map()];
  await world.connect(world.oauth({ store, issuer: ISSUER, clientId: "app", clientSecret: "hunter2" }));
  const [text] = store.values();
  const { version, issuer, resource } = JSON.parse(text);
  assert.deepEqual({ version, issuer, resource }, { version: 1, issuer: ISSUER, resource: SERVER });
  assert.doesNotMatch(text, /hunter2/);
});

for (const key of [SESSION, CLIENT]) {
  test(`a newer "${key.split(" ")[0]}" record is reported and left alone`, async () => {
    const entries = [[key, '{"version":2,"sealed":"by a later release"}']];
    const [world, store] = [scripted(), new Map(entries)];
    const auth = world.oauth({ store });
    const error = { kind: "unsupported", message: /format 2, from a newer release/ };
    await assert.rejects(world.connect(auth), error);
    await assert.rejects(auth.signIn(SERVER), error);
    if (key === SESSION) await assert.rejects(auth.signOut(SERVER), error);
    assert.deepEqual([...store], entries);
  });
}

test("a damaged record means signing in again", async () => {
  for (const text of ["", "{", "null", "[]", '{"version":1}', '{"version":"x"}']) {
    const world = scripted();
    await world.connect(
      world.oauth({
        store: new Map([
          [SESSION, text],
          [CLIENT, text],
        ]),
      }),
    );
    assert.equal(world.visits.length, 1);
  }
});

test("providers share tokens through a store, and only through one", async () => {
  const [world, store] = [scripted(), new Map()];
  const [first, second, alone] = [world.oauth({ store }), world.oauth({ store }), world.oauth()];
  await Promise.all([world.connect(first), world.connect(second)]);
  assert.equal(world.visits.length, 1);
  await alone.signIn(SERVER);
  assert.equal(await world.oauth().isSignedIn(SERVER), false);
  await first.signOut(SERVER);
  assert.deepEqual([await tokenOf(second), await tokenOf(alone)], [undefined, "access-2"]);
});

test("a store's own lock is held for the whole of a refresh", async () => {
  const [world, events] = [scripted(), []];
  const store = Object.assign(new Map(VERSION_1), {
    async lock(_name, work) {
      events.push("lock");
      await work();
      events.push("unlock");
    },
  });
  world.routes[TOKEN_ENDPOINT] = () => events.push("refresh") && world.issue();
  await world.connect(world.oauth({ store }));
  assert.deepEqual(events, ["lock", "refresh", "unlock"]);
});

test("a store that fails is named as the cause", async () => {
  const world = scripted();
  const store = Object.assign(new Map(), { set: () => Promise.reject(new Error("disk full")) });
  await assert.rejects(world.connect(world.oauth({ store })), {
    message: /credential store failed: disk full/,
  });
});

test("a registration is reused, unless its last flow never came back", async () => {
  const [world, store] = [scripted(), new Map()];
  const registrationsAfter = async (options) => {
    const auth = world.oauth({ store, ...options });
    await auth.signIn(SERVER).catch((error) => assert.match(error.message, /not finished in time/));
    await auth.signOut(SERVER);
    return world.sentTo(REGISTER).length;
  };
  assert.equal(await registrationsAfter(), 1);
  assert.equal(await registrationsAfter(), 1);
  assert.equal(await registrationsAfter({ authorize: () => new Promise(() => {}), timeout: 1 }), 1);
  assert.equal(await registrationsAfter(), 2);
});

test("a client that the server has dropped registers again", async () => {
  const world = scripted();
  world.routes[TOKEN_ENDPOINT] = ({ form }) =>
    form.client_id === "old-client" ? json({ error: "invalid_client" }, 401) : world.issue();
  await world.connect(world.oauth({ store: new Map(VERSION_1) }));
  assert.deepEqual(
    world.visits.map((visit) => visit.client_id),
    ["registered"],
  );
});

test("registration describes the app", async () => {
  const world = scripted();
  await world.connect(
    world.oauth({
      clientName: "Notes",
      scopes: ["files"],
      clientMetadata: { logo_uri: "https://app.example/logo" },
    }),
  );
  assert.deepEqual(JSON.parse(world.sentTo(REGISTER)[0].body), {
    client_name: "Notes",
    redirect_uris: [REDIRECT_URI],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    application_type: "web",
    token_endpoint_auth_method: "none",
    scope: "files",
    logo_uri: "https://app.example/logo",
  });
});

test("a store that parses what it was given is named as the cause", async () => {
  const [world, records] = [scripted(), new Map()];
  const store = {
    get: (key) => records.get(key),
    set: (key, text) => records.set(key, JSON.parse(text)),
    delete: (key) => records.delete(key),
  };
  await assert.rejects(world.connect(world.oauth({ store })), { kind: "usage", message: /must not parse/ });
});

test("a refused registration gives the server's own words, and what to do", async () => {
  const world = scripted();
  world.routes[`${ISSUER}/register`] = () => Response.json({ detail: "Not on the list" }, { status: 403 });
  await assert.rejects(world.connect(), { status: 403, message: /Not on the list.*pass its clientId/ });
});

/** Signs in at a server that rotates refresh tokens. After each refresh, `method` of the store fails so often. */
async function withFlakyStore(method, times) {
  const [world, rows, flaky] = [scripted(), new Map(), { failures: 0 }];
  const run = (name) => async (key, text) => {
    if (name === method && flaky.failures > 0 && flaky.failures--) throw new Error("connection reset");
    return rows[name](key, text);
  };
  const provider = () => world.oauth({ store: { get: run("get"), set: run("set"), delete: run("delete") } });
  const client = await world.connect(provider());
  world.routes[TOKEN_ENDPOINT] = () => Object.assign(flaky, { failures: times }) && world.issue();
  const spent = () => world.sentTo(TOKEN_ENDPOINT).flatMap(({ form }) => form.refresh_token ?? []);
  const stored = () => JSON.parse(rows.get(SESSION)).refreshToken;
  return { world, flaky, provider, client, spent, stored };
}

for (const method of ["get", "set"]) {
  test(`one failed ${method}() after a refresh costs nothing`, async () => {
    const { world, client, spent, stored } = await withFlakyStore(method, 1);
    world.valid.clear();
    await call(client);
    assert.deepEqual([spent(), stored()], [["refresh-1"], "refresh-2"]);
  });
}

test("rotated tokens outlast a store that takes no writes, for every provider, until it takes them", async () => {
  const { world, flaky, provider, client, spent, stored } = await withFlakyStore("set", Infinity);
  for (let refreshes = 0; refreshes < 2; refreshes++) {
    world.valid.clear();
    await assert.rejects(call(client), { message: /credential store failed: connection reset/ });
    await call(await world.connect(provider()));
  }
  assert.equal(stored(), "refresh-1");
  flaky.failures = 0;
  await call(client);
  assert.deepEqual([spent(), stored(), world.visits.length], [["refresh-1", "refresh-2"], "refresh-3", 1]);
});
