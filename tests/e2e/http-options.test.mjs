// The options `headers`, `fetch` and `credentials`, and what may follow a server to another origin.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { connect, McpError } from "mcp-wasm-client";
import { front } from "../servers/front.mjs";
import { serveHttp } from "../servers/http.mjs";
import { serveHttpSse } from "../servers/http-sse.mjs";
import { LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { serveWebSocket } from "../servers/websocket.mjs";
import { workshop } from "../servers/workshop.mjs";
import { announceUntilHeard, call, collect, rejection, until } from "./support/helpers.mjs";
import { connected, pair, serving } from "./support/session.mjs";

const SERVERS = {
  [MODERN]: () => serveHttp({ revision: MODERN }),
  [LAST_LEGACY]: () => serveHttp({ revision: LAST_LEGACY }),
  "HTTP+SSE": () => serveHttpSse(workshop({ revision: "2024-11-05" })),
};

for (const [name, serve] of Object.entries(SERVERS)) {
  it(`${name}: every request goes through \`fetch\`, with fresh headers and \`credentials\``, async (t) => {
    const modes = [];
    let issued = 0;
    const { server, client } = await pair(t, serve(), {
      headers: async () => ({ "X-Serial": `${++issued}` }),
      credentials: "include",
      fetch(url, init) {
        modes.push(init.credentials);
        return fetch(url, init);
      },
    });
    await announceUntilHeard(client, collect(client, "toolsChanged"), { event: "toolsChanged" });
    await client.close();
    assert.deepEqual(modes, Array(server.requests.length).fill("include"));
    const serials = server.requests.map(({ headers }) => Number(headers["x-serial"]));
    assert.ok(serials.every((serial) => serial > 0));
    assert.equal(new Set(serials).size, serials.length);
  });
}

it("WebSocket: Node sends the headers with the handshake, and close() ends the socket", {
  skip: !globalThis.WebSocket && "this Node has no WebSocket",
}, async (t) => {
  const { server, client } = await pair(t, serveWebSocket({ revision: MODERN }), {
    headers: { "x-api-key": "k" },
  });
  assert.deepEqual(
    server.handshakes.map((headers) => headers["x-api-key"]),
    ["k"],
  );
  await client.close();
  await until(() => server.sockets.size === 0);
});

describe("a server that points at another origin", () => {
  const redirect = (to) => front((_, response) => response.writeHead(307, { location: to }).end());
  const endpoint = (to) =>
    front((request, response) => {
      if (request.method !== "GET") return response.writeHead(405).end();
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write(`event: endpoint\ndata: ${to}\n\n`);
    });

  for (const [how, point] of Object.entries({ redirect, endpoint })) {
    it(`is refused a ${how} when there are custom headers`, async (t) => {
      const other = await serving(t, SERVERS[MODERN]());
      const server = await serving(t, point(other.url));
      const error = await rejection(connect(server.url, { headers: { "x-api-key": "hunter2" } }));
      assert.ok(error instanceof McpError);
      assert.match(error.message, /origin/);
      assert.deepEqual(other.requests, []);
    });
  }

  it("is followed when there is nothing to give away", async (t) => {
    const other = await serving(t, SERVERS[MODERN]());
    const { client } = await pair(t, redirect(other.url));
    assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
  });
});

it("follows a redirect within the origin, with its headers", async (t) => {
  const inner = await serving(t, SERVERS[MODERN]());
  // As Starlette does for a missing trailing slash.
  const server = await serving(
    t,
    front(async ({ url, headers }, response, message) => {
      if (url === "/mcp") return response.writeHead(307, { location: "/mcp/" }).end();
      const { host, "content-length": length, ...passed } = headers;
      const reply = await fetch(inner.url, {
        method: "POST",
        headers: passed,
        body: JSON.stringify(message),
      });
      response
        .writeHead(reply.status, { "content-type": reply.headers.get("content-type") })
        .end(await reply.text());
    }),
  );
  const client = await connected(t, server.url, { headers: { "x-api-key": "k" } });
  assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
  assert.ok(inner.requests.every(({ headers }) => headers["x-api-key"] === "k"));
});
