// Oddities of HTTP in front of the relay and behind it, which give the client what it would get without one.
import assert from "node:assert/strict";
import { request as send } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { createRelay, relayFetch } from "mcp-wasm-client/relay";
import { serveHttp } from "../servers/http.mjs";
import { asListener, serve, startRelay } from "./support.mjs";

/** A proxy for `origin` that answers by itself while `mishaps` has entries, and changes headers with `rewrite`. */
async function proxyFor(t, origin, rewrite = (headers) => headers) {
  const mishaps = [];
  const proxy = await serve(t, (request, response) => {
    if (mishaps.length > 0) return response.writeHead(...mishaps.shift()).end("<p>The app's page");
    const options = { method: request.method, headers: rewrite(request.headers) };
    request.pipe(
      send(origin + request.url, options, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  });
  return { origin: proxy.origin, mishaps };
}

async function proxiedRelay(t, allow, rewrite) {
  const relay = await serve(t, asListener(createRelay({ allow })));
  const { origin, mishaps } = await proxyFor(t, relay.origin, rewrite);
  return { relayed: relayFetch(`${origin}/relay`), mishaps };
}

test("a proxy's refusal ends a call in the same way in front of the relay as in front of the server", async (t) => {
  const server = await serveHttp({ revision: "2026-07-28" });
  t.after(server.stop);
  const direct = await proxyFor(t, server.origin);
  const { relayed, mishaps } = await proxiedRelay(t, [server.origin]);
  async function outcome(url, fetch, mishaps, mishap) {
    const client = await connect(url, { fetch });
    await client.listTools();
    mishaps.push(mishap);
    const { kind, status, content } = await client
      .callTool({ name: "echo", arguments: {} })
      .catch((error) => error);
    await client.close();
    return { kind, status, content };
  }
  const rest = { "retry-after": "0" };
  for (const mishap of [[408], [413], [429], [429, rest], [431], [502], [503, rest], [504], [524]]) {
    assert.deepEqual(
      await outcome(server.url, relayed, mishaps, mishap),
      await outcome(direct.origin + new URL(server.url).pathname, undefined, direct.mishaps, mishap),
    );
  }
});

test("once the relay has answered, a page in its place is an outage, but a login is not", async (t) => {
  const server = await serve(t, (_, response) => response.end());
  const { relayed, mishaps } = await proxiedRelay(t, [server.origin]);
  await relayed(server.origin);
  mishaps.push([404], [200], [401], [302, { location: "/login" }], [413]);
  for (const _ of [404, 200]) await assert.rejects(relayed(server.origin), TypeError);
  for (const _ of [401, 302]) await assert.rejects(relayed(server.origin), { kind: "usage" });
  assert.match(await (await relayed(server.origin)).text(), /^The request is too large for a proxy/);
});

test("a proxy that drops the length, and headers that it dislikes, changes nothing for the server", async (t) => {
  const server = await serve(t, async (request, response) => {
    const { api_key, "x-empty": empty, "content-length": length, ...others } = request.headers;
    const { byteLength } = await buffer(request);
    response.end(JSON.stringify([api_key, empty, length, others["transfer-encoding"], byteLength]));
  });
  const isLiked = ([name, value]) => value && !/_|^content-length/.test(name);
  const rewrite = (headers) => Object.fromEntries(Object.entries(headers).filter(isLiked));
  const { relayed } = await proxiedRelay(t, [server.origin], rewrite);
  const headers = { api_key: "a=b&c +%é", "x-empty": "" };
  for (const init of [{ method: "POST", body: "ö" }, { method: "DELETE" }, {}]) {
    const seen = async (fetch) => (await fetch(server.origin, { ...init, headers })).json();
    assert.deepEqual(await seen(relayed), await seen(fetch));
  }
});

test("a reply keeps its status when its reason is not Latin, or its body cannot be read", async (t) => {
  t.mock.method(console, "error", () => {});
  const replies = {
    "/reason": "401 未授权\r\ncontent-length: 0\r\n\r\n",
    "/short": "401 No\r\ncontent-length: 50\r\n\r\nhalf",
    "/gzip": "401 No\r\ncontent-encoding: gzip\r\ncontent-length: 5\r\n\r\nplain",
  };
  const server = await serve(t, ({ url, socket }) =>
    socket.end(`HTTP/1.1 ${replies[url].replace("\r\n", "\r\nconnection: close\r\n")}`),
  );
  const relayed = await startRelay(t, [server.origin]);
  for (const path of Object.keys(replies)) {
    async function seen(fetch) {
      const reply = await fetch(server.origin + path);
      return [reply.status, reply.statusText, await reply.text().catch(({ name }) => name)];
    }
    assert.deepEqual(await seen(relayed), await seen(fetch));
  }
});

for (const [origin, host, isServed] of [
  ["http://192.168.1.5:3000", "192.168.1.5:3000", true],
  ["http://[fd00::1]", "[fd00::1]", true],
  ["http://laptop.local", "laptop.local", true],
  ["http://devbox:3000", "devbox:3000", true],
  ["http://tools.example.com", "127.0.0.1:3000", true],
  ["http://other.example.com", "other.example.com", false],
  ["http://127.0.0.1.example.com", "127.0.0.1.example.com", false],
  ["http://local.example", "local.example", false],
  ["http://192.168.1.6:3000", "192.168.1.5:3000", false],
]) {
  test(`over plain HTTP, a page of ${origin} that asks for ${host} is ${isServed ? "served" : "refused"}`, async (t) => {
    let runs = 0;
    const server = await serve(t, (_, response) => response.end(`${++runs}`));
    const relay = createRelay({ allow: [server.origin], pageOrigins: ["http://tools.example.com"] });
    const headers = { origin, host, "mcp-relay-url": server.origin, "mcp-relay-method": "GET" };
    const text = await (await relay(new Request("http://127.0.0.1/", { method: "POST", headers }))).text();
    assert.equal(runs, Number(isServed));
    if (!isServed) assert.match(text, /pageOrigins/);
  });
}
