// A server must not steer sign-in into the network that the app runs in. Every request here goes to a mock `fetch`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ISSUER, ISSUER_METADATA, json, RESOURCE_METADATA, scripted } from "./support/scripted.mjs";

const HOSTS = [
  // IPv4, as the URL parser reads it: hexadecimal, octal, one number, short, other digits and dots, escapes.
  "10.0.0.5 0xa000005 012.0.0.5 167772165 10.5 10.0.0.5. %EF%BC%910.0.0.5 %31%30.0.0.5 10%E3%80%820.0.5",
  "172.31.0.1 192.168.0.1 100.64.0.1 169.254.1.1 127.1 0 user@10.0.0.5 login.example@10.0.0.5:8443",
  // IPv6, and IPv4 within it: mapped, compatible, NAT64, 6to4, Teredo.
  "[::] [::1] [0:0:0:0:0:0:0:1] [fd00::1] [FC00::1] [fe80::1] [fec0::1] [ff02::1]",
  "[::ffff:127.0.0.1] [::ffff:a00:5] [::10.0.0.5] [64:ff9b::10.0.0.5] [2002:a00:5::1] [2001:0:a00:5::1]",
  "localhost LOCALHOST localhost. localhost.. app.localhost app.localhost. localhost.localdomain ip6-localhost",
  "sso sso. sso.internal SSO.Internal. sso.internal.. nas.local nas.local. sso.corp nas.lan nas.home.arpa id.ns.svc",
].flatMap((line) => line.split(" "));

const WAYS = {
  "the challenge": (world, url) => (world.challenge = `Bearer resource_metadata="${url}"`),
  "the list of issuers": (world, url) => (world.resource.authorization_servers = [url]),
  "a redirect of resource metadata": (world, url) =>
    (world.routes[RESOURCE_METADATA] = () => Response.redirect(url)),
  "a redirect of issuer metadata": (world, url) =>
    (world.routes[ISSUER_METADATA] = () => Response.redirect(url)),
  ...Object.fromEntries(
    ["authorization", "token", "registration", "revocation"].map((name) => [
      `the ${name} endpoint`,
      (world, url) => (world.metadata[`${name}_endpoint`] = url),
    ]),
  ),
};

const outsiders = (world) => world.requests.filter(({ url }) => !new URL(url).host.endsWith(".example"));

for (const [way, point] of Object.entries(WAYS)) {
  test(`an inner address in ${way} is refused before any request to it`, async () => {
    for (const host of HOSTS) {
      const world = scripted();
      point(world, `https://${host}/inside`);
      await assert.rejects(
        world.connect(),
        { kind: "auth", message: /private network.*issuer option/ },
        host,
      );
      assert.deepEqual([outsiders(world), world.visits], [[], []]);
    }
  });
}

test("no request for metadata lets fetch follow a redirect unchecked", async () => {
  const world = scripted();
  await world.connect();
  const modes = world.requests
    .filter(({ url }) => url.includes("well-known"))
    .map(({ redirect }) => redirect);
  assert.deepEqual(modes, ["manual", "manual"]);
});

test("an issuer that the app names may be inside, and so may its endpoints", async () => {
  const [world, issuer] = [scripted(), "https://10.0.0.5"];
  world.resource.authorization_servers = [issuer];
  world.routes[`${issuer}/.well-known/oauth-authorization-server`] = () =>
    json({ ...world.metadata, issuer, token_endpoint: "https://10.0.0.6/token" });
  world.routes["https://10.0.0.6/token"] = () => world.issue();
  await world.connect(world.oauth({ issuer }));
  assert.equal(outsiders(world).length, 2);
});

test("naming an issuer opens no other inner address to the server", async () => {
  for (const point of Object.values(WAYS).slice(0, 3)) {
    const world = scripted();
    point(world, "https://10.0.0.5/inside");
    await assert.rejects(world.connect(world.oauth({ issuer: ISSUER })), { kind: "auth" });
    assert.deepEqual(outsiders(world), []);
  }
});

test("a server whose own address may be a public one in disguise cannot point inwards", async () => {
  const [world, server] = [scripted(), "https://[64:ff9b::203.0.113.7]/mcp"];
  world.routes[new URL(server).href] = world.answer;
  world.challenge = 'Bearer resource_metadata="https://10.0.0.5/inside"';
  await assert.rejects(world.connect(world.oauth(), server), { message: /private network/ });
  assert.deepEqual(world.sentTo("https://10.0.0.5/inside"), []);
});

test("a blob: URL does not pass for the https one inside it", async () => {
  const world = scripted();
  world.metadata.authorization_endpoint = `blob:${ISSUER}/authorize`;
  await assert.rejects(world.connect(world.oauth({ issuer: ISSUER })), { message: /needs https/ });
  assert.deepEqual(world.visits, []);
});
