// A server must not steer sign-in into the network that the app runs in. Every request here goes to a mock `fetch`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ISSUER, ISSUER_METADATA, json, RESOURCE_METADATA, scripted } from "./support/scripted.mjs";

const HOSTS = [
  "10.0.0.5",
  "0xa000005",
  "169.254.1.1",
  "[fd00::1]",
  "[::ffff:127.0.0.1]",
  "localhost.",
  "sso.internal",
];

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
