// The habits of real authorization servers and gateways, scripted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { clientCredentials } from "mcp-wasm-client/auth";
import {
  call,
  ISSUER,
  ISSUER_METADATA,
  json,
  RESOURCE_METADATA,
  refusal,
  SERVER,
  scripted,
  TOKEN_ENDPOINT,
  tokenOf,
} from "./support/scripted.mjs";

const forms = (world) => world.sentTo(TOKEN_ENDPOINT).map(({ form }) => form);

test("Entra and Cognito: PKCE may go unlisted if the app gave a clientId or an issuer", async () => {
  const world = scripted();
  delete world.metadata.code_challenge_methods_supported;
  await assert.rejects(world.connect(), { message: /PKCE.*issuer or clientId option/ });
  for (const options of [{ clientId: "app" }, { issuer: ISSUER }]) await world.connect(world.oauth(options));
  assert.deepEqual(
    world.visits.map((visit) => visit.code_challenge_method),
    ["S256", "S256"],
  );
});

test("consent is not forced on a client that an administrator may have approved", async () => {
  const world = scripted();
  world.metadata.scopes_supported = ["offline_access"];
  await world.connect(world.oauth({ clientId: "app", scopes: ["files"] }));
  assert.deepEqual([world.visits[0].scope, world.visits[0].prompt], ["files offline_access", undefined]);
});

test("Entra: a refresh that is refused without a scope is tried with the one asked for", async () => {
  const world = scripted();
  world.routes[TOKEN_ENDPOINT] = ({ form }) =>
    form.code || form.scope ? world.issue({ scope: "short" }) : json({ error: "invalid_request" }, 400);
  const client = await world.connect(world.oauth({ scopes: ["api://notes/short"] }));
  world.valid.clear();
  await call(client);
  assert.deepEqual([forms(world).at(-1).scope, world.visits.length], ["api://notes/short", 1]);
});

for (const [kind, listed, claimed] of [
  ["a gateway's copy", "https://gateway.example", `${ISSUER}/t1/v2.0`],
  ["Entra's for all tenants", `${ISSUER}/organizations/v2.0`, `${ISSUER}/{tenantid}/v2.0`],
]) {
  test(`metadata that is ${kind} is not used, but leads to the issuer that the app names`, async () => {
    const [world, issuer] = [scripted(), `${ISSUER}/t1/v2.0`];
    world.resource.authorization_servers = [listed];
    world.routes[`${listed}/.well-known/openid-configuration`] = () =>
      json({ ...world.metadata, issuer: claimed, token_endpoint: `${listed}/token` });
    world.routes[`${issuer}/.well-known/openid-configuration`] = () => json({ ...world.metadata, issuer });
    await assert.rejects(world.connect(), ({ message }) =>
      [listed, claimed, "issuer option"].every((part) => message.includes(part)),
    );
    await world.connect(world.oauth({ issuer }));
    assert.deepEqual([forms(world).length, world.sentTo(`${listed}/token`)], [1, []]);
  });
}

test("Slack: a user's token is found under authed_user, and a missing one is named", async () => {
  const world = scripted();
  world.routes[TOKEN_ENDPOINT] = () => json({ ok: true });
  await assert.rejects(world.connect(), { kind: "auth", message: /no access_token/ });
  world.routes[TOKEN_ENDPOINT] = async () =>
    json({ ok: true, authed_user: await world.issue({ token_type: "user" }).json() });
  const client = await world.connect();
  world.valid.clear();
  await call(client);
  assert.equal(forms(world).at(-1).refresh_token, "refresh-1");
});

test("Slack: under status 200, an outage keeps the session and any other error ends it", async () => {
  const world = scripted();
  const client = await world.connect();
  world.valid.clear();
  let error = "ratelimited";
  world.routes[TOKEN_ENDPOINT] = ({ form }) => (form.code ? world.issue() : json({ ok: false, error }));
  await assert.rejects(call(client), { kind: "http", message: /ratelimited/ });
  assert.equal(world.visits.length, 1);
  error = "invalid_refresh_token";
  await call(client);
  assert.equal(world.visits.length, 2);
});

test("where both ways to send a secret are listed, the client registers for the form and uses only that", async () => {
  const world = scripted();
  world.metadata.token_endpoint_auth_methods_supported = ["client_secret_basic", "client_secret_post"];
  world.routes[`${ISSUER}/register`] = ({ body }) =>
    json({ ...JSON.parse(body), client_id: "c", client_secret: "s" });
  await world.connect();
  const [{ form, headers }] = world.sentTo(TOKEN_ENDPOINT);
  assert.deepEqual([form.client_id, form.client_secret, headers.has("authorization")], ["c", "s", false]);
});

test("a secret that was registered in advance for the form is sent there when Basic is refused", async () => {
  for (const [error, status] of [
    ["invalid_client", 401],
    ["unauthorized_client", 401],
    [undefined, 401],
  ]) {
    const world = scripted();
    world.metadata.token_endpoint_auth_methods_supported = ["client_secret_basic", "client_secret_post"];
    world.routes[TOKEN_ENDPOINT] = ({ form }) =>
      form.client_secret ? world.issue() : json({ error }, status);
    const client = await world.connect(world.oauth({ issuer: ISSUER, clientId: "app", clientSecret: "s" }));
    world.valid.clear();
    await call(client);
    assert.deepEqual(
      world.sentTo(TOKEN_ENDPOINT).map(({ headers }) => headers.has("authorization")),
      [true, false, false],
    );
  }
});

test("GitLab: of a list of resources, the one that contains the server is sent", async () => {
  const world = scripted();
  world.resource.resource = ["https://mcp.example/other", SERVER];
  await world.connect();
  assert.deepEqual([world.visits[0].resource, forms(world)[0].resource], [SERVER, SERVER]);
  world.resource.resource.pop();
  await assert.rejects(world.connect(), { message: /another resource, https:..mcp.example.other/ });
});

test("a server behind a proxy that names its metadata with http is read over https", async () => {
  const world = scripted();
  world.challenge = world.challenge.replace("https:", "http:");
  await world.connect();
  assert.ok(world.requests.every(({ url }) => url.startsWith("https:")));
});

for (const [flaw, spoil, message] of [
  [
    "is not where the challenge says",
    (world) => delete world.routes[RESOURCE_METADATA],
    /no sign-in metadata at/,
  ],
  ["has an empty list of issuers", (world) => world.resource.authorization_servers.pop(), /lists no/],
  ["has no list of issuers", (world) => delete world.resource.authorization_servers, /lists no/],
]) {
  test(`if resource metadata ${flaw}, the named issuer or the server's own origin is tried`, async () => {
    const [world, origin] = [scripted(), new URL(SERVER).origin];
    spoil(world);
    await assert.rejects(world.connect(), { kind: "auth", message });
    await world.connect(world.oauth({ issuer: ISSUER }));
    world.routes[`${origin}/.well-known/oauth-authorization-server`] = () =>
      json({ ...world.metadata, issuer: origin });
    await world.connect();
    assert.deepEqual(
      world.visits.map((visit) => visit.resource),
      [SERVER, SERVER],
    );
  });
}

test("a POST follows a redirect that only adds a slash, and no other", async () => {
  const world = scripted();
  for (const endpoint of [`${ISSUER}/register`, TOKEN_ENDPOINT]) {
    world.routes[`${endpoint}/`] = world.routes[endpoint];
    world.routes[endpoint] = () => Response.redirect(`${endpoint}/`, 307);
  }
  await world.connect();
  assert.equal(world.sentTo(`${TOKEN_ENDPOINT}/`)[0].form.code, "the-code");
  for (const target of [`${ISSUER}/other`, "https://other.example/token/", "http://login.example/token/"]) {
    world.routes[TOKEN_ENDPOINT] = () => Response.redirect(target, 308);
    await assert.rejects(world.connect(), { kind: "auth", status: 308 });
    assert.deepEqual(world.sentTo(target), []);
  }
});

test("AWS API Gateway: a renamed challenge is read", async () => {
  const world = scripted();
  const headers = { "x-amzn-remapped-www-authenticate": `Bearer scope="files"` };
  world.routes[SERVER] = (request) =>
    request.headers.has("authorization")
      ? world.answer(request)
      : new Response(null, { status: 401, headers });
  await world.connect();
  assert.equal(world.visits[0].scope, "files");
});

test("a tenant in the query has its own metadata, and cannot take another's", async () => {
  const [world, server] = [scripted(), `${SERVER}?tenant=a`];
  world.challenge = "Bearer";
  world.routes[server] = world.routes[SERVER];
  let resource = `${SERVER}?tenant=b`;
  world.routes[`${RESOURCE_METADATA}?tenant=a`] = () => json({ ...world.resource, resource });
  await assert.rejects(world.connect(world.oauth(), server), { message: /another resource.*tenant=b/ });
  resource = server;
  await world.connect(world.oauth(), server);
  assert.deepEqual(
    world.visits.map((visit) => visit.resource),
    [server],
  );
});

test("a scope that was asked for and not granted is asked for once more, and then by signIn() alone", async () => {
  const world = scripted();
  let scope = "read";
  world.routes[TOKEN_ENDPOINT] = () => world.issue({ scope });
  const auth = world.oauth({ scopes: ["read", "write"] });
  const client = await world.connect(auth);
  world.routes[SERVER] = (request) =>
    scope === "read"
      ? refusal('Bearer error="insufficient_scope", scope="write"', 403)
      : world.answer(request);
  for (let count = 0; count < 2; count++) {
    await assert.rejects(call(client), { status: 403, message: /needs the scope "write".*granted "read"/ });
  }
  assert.equal(world.visits.length, 2);
  scope = "read write";
  await auth.signIn(SERVER);
  await call(client);
  assert.equal(world.visits.length, 3);
});

test("the DPoP nonce of a token reply goes with the next token request", async () => {
  const [world, nonces] = [scripted(), []];
  world.routes[TOKEN_ENDPOINT] = ({ headers }) => {
    nonces.push(JSON.parse(Buffer.from(headers.get("dpop").split(".")[1], "base64url")).nonce);
    const reply = world.issue({ token_type: "DPoP" });
    reply.headers.set("dpop-nonce", `n${nonces.length}`);
    return reply;
  };
  const client = await world.connect(
    clientCredentials({ issuer: ISSUER, clientId: "c", clientSecret: "s", dpop: true }),
  );
  world.valid.clear();
  await call(client);
  assert.deepEqual(nonces, [undefined, "n1"]);
});

test("a server whose own origin is named as the issuer may use one below it, unless the origin is one itself", async () => {
  const [world, origin] = [scripted(), new URL(SERVER).origin];
  const provider = () => clientCredentials({ issuer: origin, clientId: "c", clientSecret: "s" });
  const metadata = { issuer: `${origin}/a`, token_endpoint: TOKEN_ENDPOINT };
  world.resource.authorization_servers = [metadata.issuer];
  world.routes[`${origin}/.well-known/oauth-authorization-server/a`] = () => json(metadata);
  world.routes[`${origin}/a/token`] = () => world.issue();
  await assert.rejects(world.connect(provider()), { message: /were not sent/ });

  metadata.token_endpoint = `${origin}/a/token`;
  const auth = provider();
  await world.connect(auth);
  assert.equal(await tokenOf(auth), "access-1");

  world.routes[`${origin}/.well-known/oauth-authorization-server`] = () =>
    json({ ...metadata, issuer: origin });
  await assert.rejects(world.connect(provider()), { message: /were not sent/ });
  assert.deepEqual([world.sentTo(metadata.token_endpoint).length, forms(world)], [1, []]);
});

test("naming the server's origin does not revive a stored sign-in whose endpoints are elsewhere", async () => {
  const [world, store, origin] = [scripted(), new Map(), new URL(SERVER).origin];
  const issuer = `${origin}/a`;
  world.resource.authorization_servers = [issuer];
  world.routes[`${origin}/.well-known/oauth-authorization-server/a`] = () =>
    json({ ...world.metadata, issuer });
  await world.connect(world.oauth({ store, clientId: "app" }));
  world.valid.clear();
  const auth = world.oauth({ store, clientId: "app", clientSecret: "hunter2", issuer: origin });
  const before = world.requests.length;
  await assert.rejects(world.connect(auth), { message: /were not sent/ });
  await auth.signOut(SERVER);
  assert.deepEqual(
    world.requests.slice(before).filter(({ url }) => url.startsWith(ISSUER)),
    [],
  );
});

test("a redirect of metadata is followed, by hand and not for ever", async () => {
  const world = scripted();
  world.routes[ISSUER_METADATA] = () => new Response(null, { status: 308, headers: { location: "/moved" } });
  world.routes[`${ISSUER}/moved`] = () => json(world.metadata);
  await world.connect();
  world.routes[`${ISSUER}/moved`] = world.routes[ISSUER_METADATA];
  await assert.rejects(world.connect(), { kind: "auth", message: /redirects more than 5 times/ });
});
