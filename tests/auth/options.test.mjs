import assert from "node:assert/strict";
import { test } from "node:test";
import { clientCredentials, completeSignIn, enterpriseManaged, jwtBearer, oauth } from "mcp-wasm-client/auth";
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

const redirectUri = REDIRECT_URI;
const identityProvider = { tokenEndpoint: "http://idp.example/token", clientId: "app" };
const secureProvider = { ...identityProvider, tokenEndpoint: "https://idp.example/token" };
const NEEDS_ISSUER = /needs an issuer.*well-known/;

for (const [factory, options, message] of [
  [oauth, undefined, /needs a redirectUri/],
  [oauth, { redirectUri: 7 }, /redirectUri must be a string/],
  [oauth, { redirectUri: "/callback" }, /https URL/],
  [oauth, { redirectUri: "http://app.example/callback" }, /https URL/],
  [oauth, { redirectUri, scopes: "a b" }, /array of strings/],
  [oauth, { redirectUri, mode: "tab" }, /"popup" or "redirect"/],
  [oauth, { redirectUri, parameters: { token: "a=b" } }, /token must be an object/],
  [oauth, { redirectUri, store: {} }, /get, set and delete/],
  [oauth, { redirectUri, store: "memory" }, /get, set and delete/],
  [oauth, { redirectUri, clientSecret: "s" }, /the clientId/],
  [oauth, { redirectUri, clientMetadataUrl: "https://app.example" }, /with a path/],
  [clientCredentials, { clientId: "app" }, /clientSecret or a privateKey/],
  [jwtBearer, {}, /needs an assertion/],
  [enterpriseManaged, { clientId: "app", idToken: "t", identityProvider }, /https tokenEndpoint/],
  [oauth, { redirectUri, clientId: "app", clientSecret: "s" }, NEEDS_ISSUER],
  [oauth, { redirectUri, clientId: "app", privateKey: "pem" }, NEEDS_ISSUER],
  [clientCredentials, { clientId: "app", clientSecret: "s" }, NEEDS_ISSUER],
  [jwtBearer, { assertion: "jwt" }, NEEDS_ISSUER],
  [jwtBearer, { assertion: () => "jwt" }, NEEDS_ISSUER],
  [enterpriseManaged, { clientId: "app", idToken: "t", identityProvider: secureProvider }, NEEDS_ISSUER],
]) {
  test(`${factory.name}(${JSON.stringify(options)}) is a usage error`, async () => {
    await assert.rejects(scripted().connect(factory(options)), { name: "McpError", kind: "usage", message });
  });
}

test("calls with a wrong server, or in the wrong place, are usage errors", async () => {
  const auth = scripted().oauth();
  for (const server of [undefined, 7, "nonsense", "file:///x", Symbol()]) {
    for (const method of ["signIn", "signOut", "isSignedIn", "start"])
      await assert.rejects(auth[method](server), { kind: "usage" });
  }
  await assert.rejects(completeSignIn(), { kind: "usage" });
});

test("without a page, the error asks for authorize", async () => {
  await assert.rejects(scripted().connect(oauth({ redirectUri })), {
    kind: "auth",
    message: /authorize function/,
  });
});

test("an app with its own tokens needs three lines", async () => {
  const world = scripted();
  world.valid.add("mine");
  await world.connect({ token: () => "mine" });
  assert.equal(world.requests[0].headers.get("authorization"), "Bearer mine");
});

test("sign-in goes on while anyone waits for it, and no longer", async () => {
  const world = scripted();
  let shown;
  const visible = new Promise((resolve) => (shown = resolve));
  const auth = world.oauth({ authorize: (_url, { signal }) => new Promise(() => shown(signal)) });
  const aborts = [new AbortController(), new AbortController()];
  const waiting = aborts.map(({ signal }) => auth.signIn(SERVER, { signal }));
  const signal = await visible;
  const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
  aborts[0].abort("first");
  await assert.rejects(waiting[0], (reason) => reason === "first");
  assert.equal(signal.aborted, false);
  aborts[1].abort("second");
  await assert.rejects(waiting[1], (reason) => reason === "second");
  await ended;
});

for (const [name, make] of Object.entries({
  "a client id": (world) => world.oauth({ clientId: "app" }),
  "a client secret": (world) => world.oauth({ issuer: ISSUER, clientId: "app", clientSecret: "hunter2" }),
  "client credentials": () => clientCredentials({ issuer: ISSUER, clientId: "app", clientSecret: "hunter2" }),
  "a fixed assertion": () => jwtBearer({ issuer: ISSUER, assertion: "hunter2" }),
})) {
  test(`${name} does not follow a server to another issuer`, async () => {
    const world = scripted();
    world.routes[TOKEN_ENDPOINT] = () => world.issue({ refresh_token: undefined });
    const client = await world.connect(make(world));
    const issuer = "https://other.example";
    world.valid.clear();
    world.resource.authorization_servers = [issuer];
    world.routes[`${issuer}/.well-known/oauth-authorization-server`] = () =>
      json({ ...world.metadata, issuer, token_endpoint: `${issuer}/token` });
    await assert.rejects(call(client), { kind: "auth", message: /belong to https:\/\/login\.example/ });
    assert.deepEqual(world.sentTo(`${issuer}/token`), []);
  });
}

test("the issuer option is enforced from the first request", async () => {
  const world = scripted();
  const auth = clientCredentials({
    clientId: "app",
    clientSecret: "hunter2",
    issuer: "https://mine.example",
  });
  await assert.rejects(world.connect(auth), { kind: "auth", message: /were not sent/ });
  assert.deepEqual(world.sentTo(TOKEN_ENDPOINT), []);
});

test("a workload is asked for a new assertion as its token runs out", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const [world, audiences] = [scripted(), []];
  world.routes[TOKEN_ENDPOINT] = () => world.issue({ refresh_token: undefined });
  const auth = jwtBearer({
    issuer: ISSUER,
    assertion: (audience) => `jwt-${audiences.push(audience)}\n`,
    fetch: world.fetch,
  });
  await world.connect(auth);
  t.mock.timers.tick(3_590_000);
  assert.equal(await tokenOf(auth), "access-2");
  assert.deepEqual(
    world.sentTo(TOKEN_ENDPOINT).map(({ form }) => form.assertion),
    ["jwt-1", "jwt-2"],
  );
  assert.deepEqual(audiences[0], { issuer: ISSUER, resource: SERVER });
});

test("DPoP is not used just because the authorization server has it, and dpop: true is not downgraded", async () => {
  const world = scripted();
  world.metadata.dpop_signing_alg_values_supported = ["ES256"];
  await world.connect();
  assert.equal(
    world.requests.some(({ headers }) => headers.has("dpop")),
    false,
  );
  await assert.rejects(world.connect(world.oauth({ dpop: true })), {
    kind: "unsupported",
    message: /did not bind/,
  });
});

test("dpop: true does not use a bearer token that was stored without it", async () => {
  const [world, store] = [scripted(), new Map()];
  await world.connect(world.oauth({ store }));
  world.routes[TOKEN_ENDPOINT] = () => world.issue({ token_type: "DPoP" });
  await world.connect(world.oauth({ store, dpop: true }));
  assert.equal(world.requests.at(-1).headers.get("authorization"), "DPoP access-2");
});

test("a misspelt option gets a warning, once", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const auth = scripted().oauth({ scope: "files" });
  await auth.signIn(SERVER);
  await auth.signOut(SERVER);
  assert.deepEqual(
    warn.mock.calls.map((warning) => warning.arguments),
    [["oauth() has no option scope, so it was ignored."]],
  );
});

test("signIn() can be aborted while the server has not answered", async () => {
  const [world, abort] = [scripted(), new AbortController()];
  let answer;
  world.routes[SERVER] = () => {
    abort.abort();
    return new Promise((resolve) => (answer = resolve));
  };
  await assert.rejects(world.oauth().signIn(SERVER, abort), { name: "AbortError" });
  answer(json({}, 401));
});
