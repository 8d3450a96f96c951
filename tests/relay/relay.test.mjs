// Both ends of the relay, in Node.
import assert from "node:assert/strict";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { createRelay, relayFetch } from "mcp-wasm-client/relay";
import { answerConsent } from "../auth/support/authorization-server.mjs";
import { startServers } from "../auth/support/servers.mjs";
import { serveHttp } from "../servers/http.mjs";
import { seeded } from "../support/seeded.mjs";
import { serve, startRelay } from "./support.mjs";

const SERVER = "https://server.example";
const RELAY = "https://app.example/relay";

/** Joins the two ends with a mock `fetch`, so that nothing reaches a network. */
function mocked(t, { allow = [SERVER], added = {}, reply = () => new Response("ok"), inTransit } = {}) {
  const relay = createRelay({ allow });
  const seen = { sent: [], raw: [] };
  t.mock.method(globalThis, "fetch", async (url, init) => {
    const request = new Request(url, init);
    if (request.url !== RELAY) return reply(seen.sent[seen.sent.push(request) - 1]);
    for (const [name, value] of Object.entries(added)) request.headers.set(name, value);
    const response = await relay(request);
    seen.raw.push(response);
    return inTransit ? inTransit(response) : response;
  });
  return { ...seen, relayed: relayFetch(RELAY) };
}

for (const revision of ["2026-07-28", "2025-11-25"]) {
  test(`a client of ${revision} lists and calls through it`, async (t) => {
    const server = await serveHttp({ revision });
    const client = await connect(server.url, { fetch: await startRelay(t, [server.origin]) });
    try {
      assert.equal(client.protocolVersion, revision);
      const { content } = await client.callTool({ name: "echo", arguments: { word: "é😀" } });
      assert.deepEqual(JSON.parse(content[0].text), { word: "é😀" });
    } finally {
      await client.close();
      server.stop();
    }
  });
}

test("sign-in, a refresh and DPoP go through it", async (t) => {
  const { authorization, server } = await startServers(t, { dpop: true });
  const paths = new Set();
  const fetch = await startRelay(t, ({ origin, pathname }) => {
    paths.add(pathname);
    return [authorization.issuer, new URL(server.url).origin].includes(origin);
  });
  const auth = oauth({ redirectUri: "http://127.0.0.1/callback", authorize: answerConsent() });
  const client = await connect(server.url, { auth, fetch });
  t.after(() => client.close());
  await authorization.expireAccessTokens();
  assert.equal((await client.callTool({ name: "read", arguments: {} })).content[0].text, "read done");
  assert.equal(authorization.refreshes(), 1);
  for (const path of ["/.well-known/oauth-protected-resource/mcp", "/reg", "/token"])
    assert.ok(paths.has(path));
});

test("each piece of a request and of its reply arrives before the next is written", async (t) => {
  const echo = await serve(t, (request, response) => {
    response.flushHeaders();
    request.pipe(response);
  });
  const relayed = await startRelay(t, [echo.origin]);
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  writer.write("one");
  const response = await relayed(echo.origin, { method: "POST", body: readable, duplex: "half" });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  assert.equal((await reader.read()).value, "one");
  writer.write("two");
  assert.equal((await reader.read()).value, "two");
  writer.close();
  assert.equal((await reader.read()).done, true);
});

test("an abort reaches the server before its reply, and during it; so does a cancelled body", async (t) => {
  let arrived;
  const server = await serve(t, (_, response) => arrived.resolve(response));
  const relayed = await startRelay(t, [server.origin]);
  for (const moment of ["before", "during", "cancel"]) {
    arrived = Promise.withResolvers();
    const controller = new AbortController();
    const replying = relayed(server.origin, { signal: controller.signal });
    const response = await arrived.promise;
    const closed = once(response, "close");
    if (moment !== "before") response.flushHeaders();
    const reply = moment !== "before" && (await replying);
    if (moment === "cancel") await reply.body.cancel();
    else {
      controller.abort();
      await assert.rejects(reply ? reply.text() : replying, { name: "AbortError" });
    }
    await closed;
  }
});

test("status, headers and bytes arrive as a direct fetch gives them", async (t) => {
  const bytes = Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 251));
  const server = await serve(t, async (request, response) => {
    const headers = { "content-encoding": "gzip", "x-length": request.headers["content-length"] ?? "none" };
    response.writeHead(Number(request.url.slice(1)), headers).end(gzipSync(await buffer(request)));
  });
  const relayed = await startRelay(t, [server.origin]);
  for (const status of [200, 204, 304, 401, 500, 999]) {
    for (const init of [{ method: "POST", body: bytes }, { method: "DELETE" }, { method: "HEAD" }]) {
      const describe = async (fetch) => {
        const reply = await fetch(new Request(`${server.origin}/${status}`, init), { credentials: "omit" });
        return [
          reply.status,
          reply.statusText,
          reply.url,
          reply.headers.get("x-length"),
          await reply.bytes(),
        ];
      };
      assert.deepEqual(await describe(relayed), await describe(fetch));
    }
  }
});

test("a compressed request keeps its encoding, and a decoded reply loses it", async (t) => {
  const server = await serve(t, async (request, response) => {
    response.writeHead(200, { "content-encoding": request.headers["content-encoding"] ?? "identity" });
    response.end(await buffer(request));
  });
  const relayed = await startRelay(t, [server.origin]);
  const init = { method: "POST", headers: { "content-encoding": "gzip" }, body: gzipSync("plain") };
  const reply = await relayed(server.origin, init);
  assert.deepEqual([reply.headers.get("content-encoding"), await reply.text()], [null, "plain"]);
});

test("a reply is the same wherever the network cuts it into pieces", async (t) => {
  const { below } = seeded(1);
  async function* pieces(response) {
    const bytes = await response.bytes();
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = start + below(9);
      yield bytes.subarray(start, end);
    }
  }
  const { relayed } = mocked(t, {
    reply: () => new Response("\nline é\n", { headers: { "x-name": "éèéèéè" } }),
    inTransit: (response) => new Response(ReadableStream.from(pieces(response)), response),
  });
  for (let round = 0; round < 50; round++) {
    const reply = await relayed(SERVER);
    assert.deepEqual([reply.headers.get("x-name"), await reply.text()], ["éèéèéè", "\nline é\n"]);
  }
});

test("a stream that breaks at the server breaks in the page", async (t) => {
  const server = await serve(t, (_, response) => response.write("half"));
  t.mock.method(console, "error", () => {});
  const reply = await (await startRelay(t, [server.origin]))(server.origin);
  server.dropConnections();
  await assert.rejects(reply.text(), TypeError);
});

test("redirects follow the rules of fetch, and each must be allowed", async (t) => {
  const reached = [];
  const handler = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (pathname === "/loop") return response.writeHead(307, { location: "/loop" }).end();
    const location = searchParams.get("to");
    if (location) return response.writeHead(Number(pathname.slice(1)), { location }).end();
    reached.push([request.method, request.headers.authorization, await text(request)]);
    response.end();
  };
  const [first, second, forbidden] = await Promise.all([1, 2, 3].map(() => serve(t, handler)));
  const relayed = await startRelay(t, [first.origin, `${second.origin}/`]);
  const post = (path, redirect) =>
    relayed(first.origin + path, { method: "POST", body: "b", headers: { authorization: "a" }, redirect });

  const moved = await post("/307?to=/here");
  assert.deepEqual([moved.redirected, moved.url], [true, `${first.origin}/here`]);
  await post("/302?to=/here");
  await post(`/308?to=${second.origin}`);
  assert.equal((await post("/307?to=/here", "manual")).headers.get("location"), "/here");
  await assert.rejects(post("/307?to=/here", "error"), TypeError);
  await assert.rejects(post("/302?to=data:,text"), { name: "TypeError", message: /not http or https/ });
  await assert.rejects(post("/loop"), /too many redirects/);
  await assert.rejects(post(`/307?to=${forbidden.origin}`), { kind: "usage", message: /does not permit/ });
  assert.deepEqual(reached, [
    ["POST", "a", "b"],
    ["GET", "a", ""],
    ["POST", undefined, "b"],
  ]);
});

test("only an allowed origin is fetched, and the refusal leaves out the query", async (t) => {
  const { relayed, sent } = mocked(t);
  const others = [
    "http://server.example",
    `${SERVER}:8443`,
    `${SERVER}.other.example`,
    "ftp://server.example",
  ];
  for (const origin of others) {
    const refused = await relayed(`${origin}/mcp?key=secret`).catch((error) => error);
    assert.equal(refused.kind, "usage");
    assert.doesNotMatch(refused.message, /secret/);
  }
  await assert.rejects(relayed(SERVER, { method: "PUT" }), /passes on only/);
  assert.equal(sent.length, 0);
});

test("an allow function sees the app's cookie, must say true, and cannot change the target", async (t) => {
  const allow = async (target, request) => {
    const answer = JSON.parse(target.pathname.slice(1));
    target.host = "other.example";
    return request.headers.get("cookie") === "user=ada" && answer;
  };
  const { relayed, sent } = mocked(t, { allow, added: { cookie: "user=ada" } });
  for (const answer of [false, 1, null])
    await assert.rejects(relayed(`${SERVER}/${answer}`), { kind: "usage" });
  await relayed(`${SERVER}/true`);
  assert.deepEqual(
    sent.map(({ url }) => url),
    [`${SERVER}/true`],
  );
});

test("allow is required, and an entry that is not an origin is refused", () => {
  for (const allow of [
    undefined,
    SERVER,
    ["*"],
    ["server.example"],
    [`${SERVER}/mcp`],
    ["https://*.example"],
  ]) {
    assert.throws(() => createRelay({ allow }), { kind: "usage", message: /allow/ });
  }
});

test("nothing of the app's reaches the server, and nothing of the server's acts on the app", async (t) => {
  const ofServer = { "set-cookie": "user=eve", "content-type": "text/html", "clear-site-data": '"*"' };
  const { relayed, sent, raw } = mocked(t, {
    added: { cookie: "user=ada", authorization: "Basic app", "x-forwarded-user": "ada" },
    reply: () => new Response("<script></script>", { headers: ofServer }),
  });
  const reply = await relayed(SERVER, { headers: { "x-api-key": "k", cookie: "c", "mcp-relay-url": RELAY } });
  assert.deepEqual([...sent[0].headers], [["x-api-key", "k"]]);
  assert.deepEqual(
    [reply.headers.get("content-type"), reply.headers.has("set-cookie")],
    ["text/html", false],
  );
  assert.deepEqual(
    Object.keys(ofServer).map((name) => raw[0].headers.get(name)),
    [null, "text/event-stream", null],
  );
});

for (const [added, isServed] of [
  [{ "sec-fetch-site": "same-origin", origin: "https://public.example" }, true],
  [{ origin: "https://app.example" }, true],
  [{ "sec-fetch-site": "cross-site" }, false],
  [{ "sec-fetch-site": "same-site" }, false],
  [{ origin: "https://app.example:8443" }, false],
  [{ origin: "null" }, false],
]) {
  test(`a request with ${JSON.stringify(added)} is ${isServed ? "served" : "refused"}`, async (t) => {
    const { relayed, sent } = mocked(t, { added });
    const outcome = await relayed(SERVER).catch((error) => error);
    if (!isServed) assert.match(outcome.message, /only pages of its own origin/);
    assert.equal(sent.length, Number(isServed));
  });
}

test("an outage is a network error, and a route without the relay says so", async (t) => {
  const gone = await serve(t);
  gone.stop();
  await assert.rejects(connect(gone.origin, { fetch: await startRelay(t, [gone.origin]) }), {
    kind: "network",
    message: /ECONNREFUSED/,
  });
  const app = await serve(t, (_, response) => response.writeHead(404).end());
  await assert.rejects(connect(gone.origin, { fetch: relayFetch(app.origin) }), {
    kind: "usage",
    message: /HTTP 404.*createRelay/,
  });
});
