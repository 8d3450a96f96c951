// In Node, against oidc-provider and a server on the official SDK.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { clientCredentials, oauth } from "mcp-wasm-client/auth";
import { answerConsent } from "./support/authorization-server.mjs";
import { call } from "./support/scripted.mjs";
import { startServers } from "./support/servers.mjs";

const user = (options) =>
  oauth({ redirectUri: "http://127.0.0.1/callback", authorize: answerConsent(), ...options });

async function open(t, server, auth, options) {
  const client = await connect(server.url, { auth, ...options });
  t.after(() => client.close());
  return client;
}

const says = async (client, name) => (await call(client, name)).content[0].text;

test("clients of both eras share one sign-in, and their calls share one refresh", async (t) => {
  const { authorization, server } = await startServers(t);
  const auth = user();
  const versions = ["2026-07-28", "2025-11-25", undefined];
  const clients = await Promise.all(
    versions.map((protocolVersion) => open(t, server, auth, { protocolVersion })),
  );
  assert.equal(authorization.count("authorization"), 1);
  await authorization.expireAccessTokens();
  const answers = await Promise.all([...clients, ...clients].map((client) => says(client, "read")));
  assert.deepEqual(answers, Array(6).fill("read done"));
  assert.equal(authorization.refreshes(), 1);
});

test("a 401 in the middle of a session signs in and repeats the request", async (t) => {
  const { authorization, server } = await startServers(t);
  const auth = user();
  const client = await open(t, server, auth);
  await auth.signOut(server.url);
  assert.equal(await says(client, "read"), "read done");
  assert.equal(authorization.count("authorization"), 2);
});

test("step-up asks for the new scope with the old", async (t) => {
  const { authorization, server } = await startServers(t);
  const client = await open(t, server, user());
  assert.deepEqual([await says(client, "write"), await says(client, "read")], ["write done", "read done"]);
  assert.deepEqual(
    authorization.issued.map(({ scope }) => scope),
    ["mcp:read", "mcp:read mcp:write"],
  );
});

test("refused consent is a denied error", async (t) => {
  const { server } = await startServers(t);
  await assert.rejects(open(t, server, user({ authorize: answerConsent("deny") })), { kind: "denied" });
});

test("DPoP: nonces from both servers are followed, and a stolen token is useless", async (t) => {
  const dPoP = { nonceSecret: Buffer.alloc(32, 1), requireNonce: () => true };
  const { authorization, server } = await startServers(t, { dpop: true, dPoP });
  const store = new Map();
  server.nonce = "first";
  const client = await open(t, server, user({ store }));
  server.nonce = "second";
  await authorization.expireAccessTokens();
  assert.equal(await says(client, "read"), "read done");
  assert.equal(authorization.count("authorization"), 1);

  await assert.rejects(open(t, server, { token: () => authorization.issued.at(-1).access_token }), {
    kind: "auth",
  });

  // As in the next process: the key is in the store.
  await authorization.expireAccessTokens();
  assert.equal(await says(await open(t, server, user({ store: new Map(store) })), "read"), "read done");
  assert.equal(authorization.count("authorization"), 1);
});

const service = (fields) => ({
  client_id: "service",
  grant_types: ["client_credentials"],
  response_types: [],
  ...fields,
});

test("client credentials with a secret that needs escaping, renewed and stepped up", async (t) => {
  const clientSecret = "p@ss: w+rd/%20&=";
  const { authorization, server } = await startServers(t, {
    clients: [service({ client_secret: clientSecret })],
  });
  const { issuer } = authorization;
  const client = await open(t, server, clientCredentials({ issuer, clientId: "service", clientSecret }));
  await authorization.expireAccessTokens();
  assert.deepEqual([await says(client, "read"), await says(client, "write")], ["read done", "write done"]);

  const wrong = clientCredentials({ issuer, clientId: "service", clientSecret: "wrong" });
  await assert.rejects(open(t, server, wrong), { kind: "auth", message: /invalid_client/ });
});

test("client credentials with each kind and form of private key", async (t) => {
  const pairs = {
    ec: generateKeyPairSync("ec", { namedCurve: "P-256" }),
    rsa: generateKeyPairSync("rsa", { modulusLength: 2048 }),
    ed: generateKeyPairSync("ed25519"),
  };
  const keys = Object.entries(pairs).map(([kid, { publicKey }]) => ({
    kid,
    ...publicKey.export({ format: "jwk" }),
  }));
  const clients = [service({ token_endpoint_auth_method: "private_key_jwt", jwks: { keys } })];
  const { authorization, server } = await startServers(t, { clients });
  const signIn = (options) =>
    open(t, server, clientCredentials({ issuer: authorization.issuer, clientId: "service", ...options }));
  const pem = (name, type = "pkcs8") => pairs[name].privateKey.export({ type, format: "pem" });
  const jwk = (name) => pairs[name].privateKey.export({ format: "jwk" });

  const forms = [
    ...Object.keys(pairs).flatMap((name) => [pem(name), jwk(name), pairs[name].privateKey]),
    `\uFEFF${pem("ec").replaceAll("\n", "\r\n")}`,
    pem("ec").replaceAll("\n", "\\n"),
    await crypto.subtle.importKey("jwk", jwk("ec"), { name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]),
    await crypto.subtle.importKey("jwk", jwk("rsa"), { name: "RSA-PSS", hash: "SHA-256" }, false, ["sign"]),
    { ...jwk("ed"), alg: "Ed25519" },
    await crypto.subtle.importKey("jwk", jwk("ed"), "Ed25519", false, ["sign"]),
  ];
  for (const privateKey of forms) await signIn({ privateKey });
  await signIn({ privateKey: pem("rsa"), algorithm: "PS256", keyId: "rsa" });
  assert.equal(authorization.issued.length, forms.length + 1);

  for (const options of [
    { privateKey: pem("rsa", "pkcs1") },
    { privateKey: pem("ec"), algorithm: "RS256" },
  ]) {
    await assert.rejects(signIn(options), { kind: "usage", message: /PKCS #8/ });
  }
});
