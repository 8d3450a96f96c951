import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ISSUER,
  ISSUER_METADATA,
  json,
  RESOURCE_METADATA,
  SERVER,
  scripted,
  TOKEN_ENDPOINT,
} from "./support/scripted.mjs";

test("Keycloak: every address that the specification lists is tried, in its order", async () => {
  const world = scripted();
  const issuer = `${ISSUER}/realms/main`;
  world.resource.authorization_servers = [issuer];
  world.routes[`${issuer}/.well-known/openid-configuration`] = () => json({ ...world.metadata, issuer });
  world.routes[`${ISSUER}/.well-known/openid-configuration/realms/main`] = () => new Response("<html>");
  await world.connect();
  assert.deepEqual(
    world.requests
      .map(({ url }) => url)
      .filter((url) => url.startsWith(ISSUER) && url.includes("well-known")),
    [
      `${ISSUER}/.well-known/oauth-authorization-server/realms/main`,
      `${ISSUER}/.well-known/openid-configuration/realms/main`,
      `${issuer}/.well-known/openid-configuration`,
    ],
  );
});

for (const resource of ["https://mcp.example", "https://mcp.example/", "https://MCP.example:443/mcp/"]) {
  test(`the resource ${resource} is sent exactly as published`, async () => {
    const world = scripted();
    world.resource.resource = resource;
    await world.connect();
    assert.equal(world.visits[0].resource, resource);
    assert.equal(world.sentTo(TOKEN_ENDPOINT)[0].form.resource, resource);
  });
}

test("the slash that URL libraries add to a bare issuer is no mismatch", async () => {
  const world = scripted();
  world.resource.authorization_servers = [`${ISSUER}/`];
  await world.connect();
  assert.equal(world.visits.length, 1);
});

test("a second authorization server is used when the first has no metadata", async () => {
  const world = scripted();
  world.resource.authorization_servers = ["https://gone.example", ISSUER];
  await world.connect();
  assert.equal(world.sentTo(TOKEN_ENDPOINT).length, 1);
});

test("signIn() before connecting finds metadata that only the challenge points to", async () => {
  const world = scripted();
  world.challenge = 'Bearer resource_metadata="https://mcp.example/elsewhere", scope="files"';
  world.routes["https://mcp.example/elsewhere"] = world.routes[RESOURCE_METADATA];
  delete world.routes[RESOURCE_METADATA];
  const auth = world.oauth();
  await auth.signIn(new URL(SERVER));
  await auth.signIn(SERVER);
  await world.connect(auth);
  assert.deepEqual(
    world.visits.map(({ scope }) => scope),
    ["files"],
  );
});

test("an outage is reported, and not taken for a server without metadata", async () => {
  const world = scripted();
  world.challenge = "Bearer";
  world.routes[RESOURCE_METADATA] = () => new Response("", { status: 503 });
  await assert.rejects(world.connect(), { kind: "http", status: 503 });
  assert.deepEqual(world.sentTo("https://mcp.example/register"), []);
});

test("a server with no OAuth at all gets advice about API keys", async () => {
  const world = scripted();
  world.challenge = undefined;
  delete world.routes[RESOURCE_METADATA];
  await assert.rejects(world.connect(), { kind: "auth", message: /no OAuth metadata.*API key/ });
});

test("endless metadata is refused", async () => {
  const world = scripted();
  const pull = (stream) => stream.enqueue(new Uint8Array(65_536));
  world.routes[ISSUER_METADATA] = () => new Response(new ReadableStream({ pull }));
  await assert.rejects(world.connect(), { kind: "limit" });
});

const REFUSED = {
  "another origin's resource": [
    ({ resource }) => ({ ...resource, resource: "https://bank.example/mcp" }),
    /another resource/,
  ],
  "a sibling path's resource": [
    ({ resource }) => ({ ...resource, resource: "https://mcp.example/m" }),
    /another resource/,
  ],
  "no resource": [({ resource }) => ({ ...resource, resource: undefined }), /another resource/],
  "an empty list of issuers": [({ resource }) => ({ ...resource, authorization_servers: [] }), /lists no/],
  "a plain-HTTP issuer": [
    ({ resource }) => ({ ...resource, authorization_servers: ["http://login.example"] }),
    /needs https/,
  ],
  "an issuer on this machine": [
    ({ resource }) => ({ ...resource, authorization_servers: ["http://localhost"] }),
    /on this machine/,
  ],
};
for (const [name, [change, message]] of Object.entries(REFUSED)) {
  test(`resource metadata with ${name} is refused`, async () => {
    const world = scripted();
    world.resource = change(world);
    await assert.rejects(world.connect(), { kind: "auth", message });
    assert.deepEqual(
      world.requests.filter(({ url }) => !url.startsWith("https://mcp.example/")),
      [],
    );
  });
}

for (const [field, value, message] of [
  ["authorization_endpoint", "javascript:void(0)", /needs https/],
  ["authorization_endpoint", "http://login.example/authorize", /needs https/],
  ["authorization_endpoint", undefined, /lacks an authorization_endpoint/],
  ["token_endpoint", "http://login.example/token", /needs https/],
  ["token_endpoint", [TOKEN_ENDPOINT], /needs https/],
  ["revocation_endpoint", "http://login.example/revoke", /needs https/],
  ["registration_endpoint", undefined, /pass its clientId/],
  ["code_challenge_methods_supported", undefined, /PKCE/],
  ["code_challenge_methods_supported", ["plain"], /PKCE/],
  ["issuer", `${ISSUER}/other`, /another issuer/],
]) {
  test(`issuer metadata whose ${field} is ${JSON.stringify(value)} is refused`, async () => {
    const world = scripted();
    world.metadata[field] = value;
    await assert.rejects(world.connect(), { kind: "auth", message });
    assert.deepEqual(world.visits, []);
  });
}

test("no sign-in starts for an MCP server on plain HTTP", async () => {
  const world = scripted();
  const server = "http://mcp.example/mcp";
  world.routes[server] = world.routes[SERVER];
  await assert.rejects(world.connect(world.oauth(), server), { message: /https/ });
  assert.deepEqual(
    world.requests.filter(({ url }) => url !== server),
    [],
  );
});

test("the challenge is read whatever its spelling (seeded)", async () => {
  let seed = 5;
  const pick = (...choices) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return choices[seed % choices.length];
  };
  for (let round = 0; round < 150; round++) {
    const address = `https://mcp.example/metadata?round=${round}`;
    const scope = pick("a", "files:read files:write", "https://api.example/x,y", "k=v");
    const equals = pick("=", " = ");
    const parts = [
      `${pick("resource_metadata", "Resource_Metadata")}${pick(`${equals}"${address}"`, `=${address}`)}`,
      `scope${equals}"${pick(scope, `\\${scope}`)}"`,
      pick('realm=""', "error=invalid_token", String.raw`error_description="no \"scope=decoy\", Basic x"`),
    ];
    parts.push(...parts.splice(0, pick(0, 1, 2)));
    const other = () => pick([], ['Basic realm="x", scope="decoy"'], ["Negotiate YWJj=="], ["NTLM"]);
    const ours = `${pick("Bearer", "bearer", "DPoP")} ${parts.join(pick(", ", ",", " ", " , ,"))}`;

    const world = scripted();
    world.challenge = [...other(), ours, ...other()].join(", ");
    world.routes[address] = world.routes[RESOURCE_METADATA];
    await world.oauth().signIn(SERVER);
    assert.deepEqual([world.requests[1].url, world.visits[0].scope], [address, scope], world.challenge);
  }
});
