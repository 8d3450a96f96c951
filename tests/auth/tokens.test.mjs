import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { listen } from "../support/listen.mjs";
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

const grants = (world) => world.sentTo(TOKEN_ENDPOINT).map(({ form }) => form.grant_type);

async function connectAndExpire(world, auth = world.oauth()) {
  const client = await world.connect(auth);
  world.valid.clear();
  return client;
}

function onRefresh(world, reply) {
  world.routes[TOKEN_ENDPOINT] = (request) => (request.form.refresh_token ? reply(request) : world.issue());
}

for (const status of [400, 401, 403, 200]) {
  test(`a refresh refused under status ${status} means signing in again`, async () => {
    const world = scripted();
    const client = await connectAndExpire(world);
    onRefresh(world, () => json({ error: "invalid_grant" }, status));
    await call(client);
    assert.deepEqual(grants(world), ["authorization_code", "refresh_token", "authorization_code"]);
  });
}

for (const [kind, reply] of [
  ["http", () => json({ error: "server_error" }, 500)],
  ["http", () => new Response("Slow down", { status: 429 })],
  ["network", () => Promise.reject(new TypeError("fetch failed"))],
  ["auth", () => new Response("<html>Accept the terms of this hotspot")],
]) {
  test(`a refresh that fails with ${reply} keeps the tokens`, async () => {
    const world = scripted();
    const client = await connectAndExpire(world);
    onRefresh(world, reply);
    await assert.rejects(call(client), { kind });
    onRefresh(world, () => world.issue());
    await call(client);
    assert.equal(world.sentTo(TOKEN_ENDPOINT).at(-1).form.refresh_token, "refresh-1");
    assert.equal(world.visits.length, 1);
  });
}

test("a refresh that loses to another process does not erase the winner's tokens", async () => {
  const [world, store] = [scripted(), new Map()];
  const client = await connectAndExpire(world, world.oauth({ store }));
  onRefresh(world, () => {
    for (const [key, text] of store)
      store.set(key, text.replace("access-1", "won").replace("refresh-1", "also-won"));
    world.valid.add("won");
    return json({ error: "invalid_grant" }, 400);
  });
  await call(client);
  assert.match([...store.values()].join(), /also-won/);
  assert.equal(world.visits.length, 1);
});

test("a call that is aborted during a refresh does not lose the rotated token", async () => {
  const [world, abort] = [scripted(), new AbortController()];
  const client = await connectAndExpire(world);
  let finish;
  onRefresh(world, () => {
    abort.abort();
    return new Promise((resolve) => (finish = resolve));
  });
  await assert.rejects(client.callTool({ name: "read" }, { signal: abort.signal }), { name: "AbortError" });
  finish(world.issue());
  await call(client);
  assert.deepEqual(grants(world), ["authorization_code", "refresh_token"]);
});

test("a token is renewed shortly before it expires, and a refresh token that does not rotate is kept", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const world = scripted();
  const auth = world.oauth();
  await auth.signIn(SERVER);
  onRefresh(world, () => world.issue({ refresh_token: undefined, expires_in: "3600" }));
  t.mock.timers.tick(3_500_000);
  assert.equal(await tokenOf(auth), "access-1");
  for (const expected of ["access-2", "access-3"]) {
    t.mock.timers.tick(expected === "access-2" ? 80_000 : 3_580_000);
    assert.deepEqual(await Promise.all([tokenOf(auth), tokenOf(auth)]), [expected, expected]);
    assert.equal(world.sentTo(TOKEN_ENDPOINT).at(-1).form.refresh_token, "refresh-1");
  }
});

test("a token in memory is given at once, without reading the store", async (t) => {
  const [world, store] = [scripted(), new Map()];
  const auth = world.oauth({ store });
  await world.connect(auth);
  const get = t.mock.method(store, "get");
  assert.equal(tokenOf(auth), "access-1");
  assert.equal(get.mock.callCount(), 0);
});

test("Entra and Auth0: parameters can be removed and added for each step", async () => {
  const world = scripted();
  const parameters = {
    authorize: { resource: null, audience: "api://mcp", state: "ignored" },
    token: { resource: null },
    refresh: { resource: null, scope: "api://mcp/.default" },
  };
  await call(await connectAndExpire(world, world.oauth({ parameters })));
  const [exchange, refresh] = world.sentTo(TOKEN_ENDPOINT).map(({ form }) => form);
  assert.deepEqual(
    [world.visits[0], exchange, refresh].map(({ resource }) => resource),
    [undefined, undefined, undefined],
  );
  assert.equal(world.visits[0].audience, "api://mcp");
  assert.notEqual(world.visits[0].state, "ignored");
  assert.deepEqual([exchange.scope, refresh.scope], [undefined, "api://mcp/.default"]);
});

test("GitHub: the token request asks for JSON", async () => {
  const world = scripted();
  world.routes[TOKEN_ENDPOINT] = ({ headers }) =>
    headers.get("accept") === "application/json" ? world.issue() : new Response("access_token=form-encoded");
  await world.connect();
  assert.equal(world.sentTo(SERVER).at(-1).headers.get("authorization"), "Bearer access-1");
});

test("a server that takes no token costs the user one sign-in", async () => {
  const world = scripted();
  world.routes[SERVER] = () => refusal(world.challenge);
  await assert.rejects(world.connect(), {
    kind: "auth",
    message: /refuses the token that .* has just issued/,
  });
  assert.equal(world.visits.length, 1);
});

test("a 403 that is not about scope reaches the caller", async () => {
  const world = scripted();
  const client = await world.connect();
  world.routes[SERVER] = () => refusal(undefined, 403);
  await assert.rejects(call(client), { status: 403 });
  assert.deepEqual(grants(world), ["authorization_code"]);
});

test("step-up ends on a server that wants another scope each time", async () => {
  const world = scripted();
  const client = await world.connect();
  world.routes[SERVER] = () =>
    refusal(`Bearer error="insufficient_scope", scope="s${world.visits.length}"`, 403);
  await assert.rejects(call(client), { kind: "auth", status: 403 });
  assert.deepEqual(
    world.visits.map(({ scope }) => scope),
    [undefined, "s1", "s1 s2", "s1 s2 s3"],
  );
});

test("a request that no call waits on does not involve the user", async () => {
  const world = scripted();
  const challenge = {
    serverUrl: SERVER,
    response: refusal(world.challenge),
    sent: {},
    attempt: 1,
    interactive: false,
  };
  assert.equal(await world.oauth().onUnauthorized(challenge), false);
  assert.deepEqual(world.visits, []);
});

test("no error quotes a secret, even when the server does", async () => {
  const world = scripted();
  world.routes[TOKEN_ENDPOINT] = ({ form, headers }) => {
    const quoted = [...Object.values(form), headers.get("authorization").slice(6), "hunter2"].join(" ");
    return json({ error: "invalid_request", error_description: quoted }, 400);
  };
  const error = await world
    .connect(world.oauth({ issuer: ISSUER, clientId: "app", clientSecret: "hunter2" }))
    .catch((thrown) => thrown);
  const { form } = world.sentTo(TOKEN_ENDPOINT)[0];
  assert.match(error.message, /invalid_request/);
  for (const secret of [form.code, form.code_verifier, "hunter2", btoa("app:hunter2")]) {
    assert.ok(!inspect(error).includes(secret), secret);
  }

  world.routes[TOKEN_ENDPOINT] = () => json({ access_token: "leak\r\nme" });
  await assert.rejects(
    world.connect(),
    (thrown) => thrown.kind === "auth" && !inspect(thrown).includes("leak"),
  );
});

test("a token goes only in a header, and only to its own server", async () => {
  const world = scripted();
  const auth = world.oauth();
  const client = await world.connect(auth);
  const messages = [];
  client.on("message", (event) => messages.push(event));
  world.valid.clear();
  await call(client);
  assert.ok(messages.length > 0);
  assert.doesNotMatch(
    JSON.stringify([messages, world.visits, world.requests.map(({ url }) => url)]),
    /(access|refresh)-\d/,
  );
  const bearers = world.requests.filter(({ headers }) => headers.has("authorization"));
  assert.deepEqual(new Set(bearers.map(({ url }) => url)), new Set([SERVER]));
  for (const other of ["https://other.example/mcp", "https://mcp.example/other", `${SERVER}?tenant=2`]) {
    assert.equal(await tokenOf(auth, other), undefined);
  }
});

test("a redirect from the token endpoint is not followed", async (t) => {
  const heard = [];
  const elsewhere = await listen((request, response) => response.end(String(heard.push(request.url))));
  const endpoint = await listen((_request, response) =>
    response.writeHead(307, { location: elsewhere.origin }).end(),
  );
  t.after(() => [elsewhere.stop(), endpoint.stop()]);
  const world = scripted();
  const route = (url, init) =>
    url === TOKEN_ENDPOINT ? fetch(endpoint.origin, init) : world.fetch(url, init);
  await assert.rejects(world.oauth({ fetch: route }).signIn(SERVER), { kind: "auth", status: 307 });
  assert.deepEqual(heard, []);
});

test("a callback for another flow or from another issuer is not believed", async () => {
  for (const query of [
    () => "code=c&state=other",
    () => "code=c",
    (state) => `error=access_denied&error_description=Call+us&iss=${ISSUER}.evil&state=${state}`,
  ]) {
    const world = scripted();
    const authorize = async (url) => `${REDIRECT_URI}?${query(url.searchParams.get("state"))}`;
    await assert.rejects(world.connect(world.oauth({ authorize })), {
      kind: "auth",
      message: /is wrong or missing\.$/,
    });
    assert.deepEqual(grants(world), []);
  }
});

test("signing out forgets the tokens even when they cannot be revoked", async () => {
  const world = scripted();
  const auth = world.oauth();
  await auth.signIn(SERVER);
  world.routes[`${ISSUER}/revoke`] = () => Promise.reject(new TypeError("fetch failed"));
  await auth.signOut(SERVER);
  assert.equal(await tokenOf(auth), undefined);
});

test("signing out while the code is being traded leaves no tokens behind", async () => {
  const world = scripted();
  const auth = world.oauth();
  const revoked = new Promise((resolve) => {
    world.routes[`${ISSUER}/revoke`] = () => resolve() ?? new Response();
  });
  world.routes[TOKEN_ENDPOINT] = () => auth.signOut(SERVER).then(() => world.issue());
  await assert.rejects(auth.signIn(SERVER), { kind: "denied" });
  await revoked;
  assert.equal(await auth.isSignedIn(SERVER), false);
});

for (const [kind, reply] of [
  ["http", () => new Response("", { status: 500 })],
  ["network", () => Promise.reject(new TypeError("fetch failed"))],
]) {
  test(`the user is asked once when the token endpoint fails with a ${kind} error`, async () => {
    const world = scripted();
    world.routes[TOKEN_ENDPOINT] = reply;
    await assert.rejects(world.connect(), { kind, message: /login\.example\/token/ });
    assert.equal(world.visits.length, 1);
  });
}

test("a server that moves away from a dead authorization server is followed", async () => {
  const world = scripted();
  const client = await connectAndExpire(world);
  const issuer = "https://new.example";
  world.resource.authorization_servers = [issuer];
  world.routes[TOKEN_ENDPOINT] = () => Promise.reject(new TypeError("fetch failed"));
  world.routes[`${issuer}/token`] = () => world.issue();
  world.routes[`${issuer}/.well-known/oauth-authorization-server`] = () =>
    json({ ...world.metadata, issuer, token_endpoint: `${issuer}/token` });
  await call(client);
  assert.deepEqual(
    world.sentTo(`${issuer}/token`).map(({ form }) => form.grant_type),
    ["authorization_code"],
  );
});
