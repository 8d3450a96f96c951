// Finding a server's revision and transport from its URL.
import assert from "node:assert/strict";
import { it } from "node:test";
import { connect, McpError } from "mcp-wasm-client";
import { front } from "../servers/front.mjs";
import { serveHttp } from "../servers/http.mjs";
import { serveHttpSse } from "../servers/http-sse.mjs";
import { LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { workshop } from "../servers/workshop.mjs";
import { call, rejection, until } from "./support/helpers.mjs";
import { inMemory } from "./support/local-targets.mjs";
import { connected, pair, serving, traffic } from "./support/session.mjs";

const bothEras = () => {
  const factory = workshop({ revision: MODERN });
  return serveHttp({ revision: MODERN, legacy: "stateless" }, factory);
};

it("opens a modern server with one request, and takes a URL object", async (t) => {
  const server = await serving(t, serveHttp({ revision: MODERN }));
  const client = await connected(t, new URL(server.url));
  await client.close();
  assert.deepEqual(traffic(server), ["server/discover"]);
});

it("falls back to the three-step handshake", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision: LAST_LEGACY }));
  await client.ping();
  assert.deepEqual(traffic(server), ["server/discover", "initialize", "notifications/initialized", "ping"]);
});

it("falls back to HTTP+SSE, posting to the endpoint that the server names", async (t) => {
  const { server } = await pair(t, serveHttpSse(workshop({ revision: "2024-11-05" })));
  assert.deepEqual(traffic(server).slice(0, 4), ["server/discover", "initialize", "GET", "initialize"]);
  assert.match(server.requests[3].url, /^\/messages\?sessionId=/);
});

it("prefers the modern era of a server that has both", async (t) => {
  const { client } = await pair(t, bothEras());
  assert.equal(client.protocolVersion, MODERN);
});

for (const protocolVersion of [LAST_LEGACY, "2025-06-18", "2025-03-26"]) {
  it(`pins ${protocolVersion} without probing, on a server that has no sessions and no GET stream`, async (t) => {
    const { server, client } = await pair(t, bothEras(), { protocolVersion, roots: [] });
    assert.equal(client.protocolVersion, protocolVersion);
    assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
    await client.close();
    assert.equal(traffic(server)[0], "initialize");
    assert.ok(!traffic(server).includes("DELETE"));
  });
}

for (const [protocolVersion, revision] of [
  [MODERN, LAST_LEGACY],
  [LAST_LEGACY, MODERN],
  [LAST_LEGACY, "2025-03-26"],
]) {
  it(`does not leave a pinned ${protocolVersion} for a server of ${revision}`, async (t) => {
    const server = await serving(t, serveHttp({ revision }));
    for (const target of [server.url, inMemory(revision)]) {
      const error = await rejection(connect(target, { protocolVersion }));
      assert.ok(error instanceof McpError);
      assert.equal(error.kind, "unsupported", error.message);
      assert.ok(error.message.includes(protocolVersion), error.message);
    }
  });
}

it("tells a transport the negotiated revision", async (t) => {
  const told = [];
  await connected(
    t,
    Object.assign(inMemory("2025-06-18"), { setProtocolVersion: (version) => told.push(version) }),
  );
  assert.equal(told.at(-1), "2025-06-18");
});

it("stops connecting when the signal aborts", async (t) => {
  const server = await serving(
    t,
    front(() => {}),
  );
  const controller = new AbortController();
  const outcome = rejection(connect(server.url, { signal: controller.signal }));
  await until(() => server.requests.length);
  controller.abort("never mind");
  assert.equal(await outcome, "never mind");
  await until(() => !server.requests[0].open);
  assert.equal(server.requests.length, 1);
});

it("stays connected when the signal aborts afterwards", async (t) => {
  const controller = new AbortController();
  const { client } = await pair(t, serveHttp({ revision: LAST_LEGACY }), { signal: controller.signal });
  controller.abort();
  await client.ping();
  assert.equal(client.status, "connected");
});
