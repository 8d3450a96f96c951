// Whatever a provider refuses, the user has a way in and the app learns why.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import {
  call,
  ISSUER,
  ISSUER_METADATA,
  json,
  REDIRECT_URI,
  RESOURCE_METADATA,
  SERVER,
  scripted,
  TOKEN_ENDPOINT,
} from "./support/scripted.mjs";

const REGISTER = `${ISSUER}/register`;
const ORIGIN = new URL(SERVER).origin;
const NEEDS_SIGN_IN = { signInNeeded: true, server: SERVER };

/** Signs in, and then has the provider drop the client and answer it with `reply`. */
async function dropped(reply, options) {
  const world = scripted();
  let count = 0;
  world.routes[REGISTER] = () => json({ client_id: `client-${++count}` }, 201);
  const auth = world.oauth(options);
  await auth.signIn(SERVER);
  const client = await world.connect(auth);
  world.valid.clear();
  world.routes[TOKEN_ENDPOINT] = ({ form }) => (form.client_id === "client-1" ? reply() : world.issue());
  return { world, auth, client, clientIds: () => world.visits.map(({ client_id }) => client_id) };
}

for (const reply of [
  () => json({ message: "No such app" }, 422),
  () => json({ error: "client_not_found", message: "No such app" }, 400),
  () => json({ error: "invalid_request", error_description: "No such app" }, 400),
  () => json({ detail: "No such app" }, 403),
  () => new Response("No such app", { status: 404 }),
]) {
  test(`a client that is refused with ${reply} registers again, and the app learns why`, async () => {
    const automatic = await dropped(reply);
    await call(automatic.client);
    assert.deepEqual(automatic.clientIds(), ["client-1", "client-2"]);
    const { client } = await dropped(reply, { mode: "manual" });
    await assert.rejects(call(client), { data: NEEDS_SIGN_IN, message: /No such app/ });
  });
}

for (const [lapse, expire] of Object.entries({
  refused: ({ client }) => assert.rejects(call(client)),
  expired: (_app, t) => t.mock.timers.tick(3_600_000),
})) {
  for (const status of [200, 500]) {
    test(`signIn() replaces a token that is ${lapse}, and whose refresh gets a bare ${status}`, async (t) => {
      t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
      const app = await dropped(() => new Response("", { status }));
      await expire(app, t);
      await app.auth.signIn(SERVER);
      await call(app.client);
      assert.deepEqual(app.clientIds(), ["client-1", "client-2"]);
    });
  }
}

test("a refusal that may be a firewall's keeps the refresh token", async () => {
  const { world, client } = await dropped(() => new Response("<h1>Blocked", { status: 403 }), {
    mode: "manual",
  });
  await assert.rejects(call(client), { data: NEEDS_SIGN_IN });
  world.routes[TOKEN_ENDPOINT] = () => world.issue();
  await call(client);
  assert.equal(world.visits.length, 1);
});

/** A provider that lists offline_access. `refuse` gives the error for a visit's parameters, if any. */
function picky(refuse) {
  const world = scripted();
  world.metadata.scopes_supported = ["offline_access"];
  world.resource.scopes_supported = ["files"];
  const accept = world.authorize;
  world.authorize = async (url) => {
    const [callback, error] = [await accept(url), refuse(world.visits.at(-1))];
    return error ? `${callback}&error=${error}&error_description=Not+for+you` : callback;
  };
  return Object.assign(world, { asked: () => world.visits.map(({ scope, prompt }) => [scope, prompt]) });
}

const [ALL, NO_PROMPT, PLAIN] = [
  ["files offline_access", "consent"],
  ["files offline_access", undefined],
  ["files", undefined],
];
const refusingOffline = (error) => (visit) => visit.scope.includes("offline_access") && error;

for (const [what, refuse, expected] of [
  ["offline_access", refusingOffline("invalid_scope"), [ALL, PLAIN]],
  ["offline_access as a bad request", refusingOffline("invalid_request"), [ALL, NO_PROMPT, PLAIN]],
  ["the prompt", ({ prompt }) => prompt && "invalid_request", [ALL, NO_PROMPT]],
]) {
  test(`a provider that refuses ${what} is asked again without it`, async () => {
    const world = picky(refuse);
    await world.connect();
    assert.deepEqual(world.asked(), expected);
  });
}

test("Keycloak: offline_access may be refused only when the code is traded", async () => {
  const world = picky(() => {});
  world.routes[TOKEN_ENDPOINT] = () =>
    world.visits.at(-1).scope === "files" ? world.issue() : json({ error: "not_allowed" }, 400);
  await world.connect();
  assert.deepEqual(world.asked(), [ALL, PLAIN]);
});

test("a backend's next start() leaves it out, and a refusal for something else ends there", async () => {
  const [world, store] = [picky(() => "invalid_scope"), new Map()];
  const provider = () => world.oauth({ store, mode: "manual" });
  const signIn = async () => provider().finish(await world.authorize(await provider().start(SERVER)));
  for (let round = 0; round < 2; round++) {
    await assert.rejects(signIn(), { data: NEEDS_SIGN_IN, message: /Not for you.*out offline_access/ });
    await assert.rejects(signIn(), ({ data, message }) => !data && /Not for you\)$/.test(message));
  }
  assert.deepEqual(world.asked(), [ALL, PLAIN, ALL, PLAIN]);
});

for (const [error, options, message] of [
  ["invalid_scope", { scopes: ["offline_access"], clientId: "app" }, /invalid_scope/],
  ["access_denied", {}, /was refused/],
  ["server_error", {}, /server_error/],
  ["invalid_target", {}, /set that to null/],
]) {
  test(`${error} with ${JSON.stringify(options)} is reported after one visit`, async () => {
    const world = picky(() => error);
    await assert.rejects(world.connect(world.oauth(options)), { message });
    assert.equal(world.visits.length, 1);
  });
}

for (const field of ["scope", "application_type", "grant_types"]) {
  test(`a registration that is refused for its ${field} is sent without`, async () => {
    const world = picky(() => {});
    world.routes[REGISTER] = ({ body }) =>
      field in JSON.parse(body) ? json({ detail: `Bad ${field}` }, 422) : json({ client_id: "app" });
    await world.connect();
    await assert.rejects(world.connect(world.oauth({ clientMetadata: { [field]: "own" } })), {
      message: new RegExp(`Bad ${field}`),
    });
  });
}

test("Google alone is asked for offline access in its own way, unless the app says otherwise", async () => {
  const world = scripted();
  const asked = async (options) => {
    const { searchParams } = await world.oauth({ clientId: "app", ...options }).start(SERVER);
    return [searchParams.get("access_type"), searchParams.get("prompt")];
  };
  assert.deepEqual(await asked(), [null, null]);
  world.metadata.authorization_endpoint = "https://accounts.google.com/o/oauth2/v2/auth";
  assert.deepEqual(await asked(), ["offline", "consent"]);
  const authorize = { access_type: null, prompt: "select_account" };
  assert.deepEqual(await asked({ parameters: { authorize } }), [null, "select_account"]);
});

const blocked = (signInObstacle) => ({ kind: "auth", data: { signInObstacle, server: SERVER } });

for (const elsewhere of [
  () => new Response("Not found", { status: 404 }),
  () => json({ error: "invalid_token" }, 401),
  () => new Response("<html>Our product"),
  () => json({ jsonrpc: "2.0", error: { code: -32600, message: "No" } }, 400),
]) {
  test(`a server that wants a key, and answers the rest with ${elsewhere}, is not offered a sign-in`, async () => {
    const world = scripted();
    const fetch = async (url) => (url === SERVER ? new Response(null, { status: 401 }) : elsewhere());
    const expected = {
      ...blocked("no-oauth"),
      status: 401,
      message: /API key, send that in the headers option\.$/,
    };
    for (const mode of ["manual", undefined]) {
      await assert.rejects(connect(SERVER, { auth: world.oauth({ mode }), fetch }), expected);
    }
    await assert.rejects(world.oauth({ fetch }).signIn(SERVER), expected);
  });
}

test("a server with OAuth that its challenge does not name is offered a sign-in", async () => {
  const world = scripted();
  world.challenge = undefined;
  await assert.rejects(world.connect(world.oauth({ mode: "manual" })), { data: NEEDS_SIGN_IN });
  delete world.routes[RESOURCE_METADATA];
  world.routes[`${ORIGIN}/register`] = world.routes[REGISTER];
  await assert.rejects(world.connect(world.oauth({ mode: "manual" })), { data: NEEDS_SIGN_IN });
});

test("a provider without self-registration is told from one that dislikes the request", async () => {
  const world = scripted();
  for (const status of [401, 403, 404]) {
    world.routes[REGISTER] = () => new Response("", { status });
    await assert.rejects(world.connect(), { ...blocked("no-registration"), message: /pass its clientId/ });
  }
  world.routes[REGISTER] = () => json({ error: "invalid_redirect_uri" }, 400);
  await assert.rejects(world.connect(), ({ data, message }) => !data && /invalid_redirect_uri/.test(message));
  delete world.metadata.registration_endpoint;
  await assert.rejects(world.connect(), blocked("no-registration"));
  await world.connect(world.oauth({ clientId: "app" }));
});

test("a gateway's headers go with sign-in's requests to its own origin, and to no other", async () => {
  const world = scripted();
  const [moved, register] = ["https://cdn.example/resource", `${ORIGIN}/register`];
  world.routes[moved] = world.routes[RESOURCE_METADATA];
  world.routes[RESOURCE_METADATA] = () => Response.redirect(moved);
  world.routes[register] = world.routes[REGISTER];
  Object.assign(world.metadata, { registration_endpoint: register, revocation_endpoint: `${ORIGIN}/revoke` });
  const auth = world.oauth();
  const headers = () => ({ "X-Gateway": "letmein", accept: "text/plain", authorization: "Basic own" });
  await connect(SERVER, { auth, fetch: world.fetch, headers });
  await auth.signOut(SERVER);

  const sent = world.requests.filter(({ url }) => url !== SERVER);
  assert.deepEqual(Object.fromEntries(sent.map(({ url, headers }) => [url, headers.get("x-gateway")])), {
    [RESOURCE_METADATA]: "letmein",
    [moved]: null,
    [ISSUER_METADATA]: null,
    [register]: "letmein",
    [TOKEN_ENDPOINT]: null,
    [`${ORIGIN}/revoke`]: "letmein",
  });
  for (const { headers } of sent) {
    assert.deepEqual([headers.get("accept"), headers.get("authorization")], ["application/json", null]);
  }
});

test("a provider that has no client's headers yet says how to give it some", async () => {
  const fetch = async () => new Response("<h1>Forbidden", { status: 403 });
  const auth = scripted().oauth({ fetch, redirectUri: REDIRECT_URI });
  await assert.rejects(auth.start(SERVER), { message: /gateway.*fetch option/ });
});
