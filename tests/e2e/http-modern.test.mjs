// Streamable HTTP in 2026-07-28: per-request metadata, mirrored headers and listening.
import assert from "node:assert/strict";
import { it } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { serveHttp } from "../servers/http.mjs";
import { MODERN as revision } from "../servers/revisions.mjs";
import { TOOLS } from "../servers/workshop-tools.mjs";
import {
  announceUntilHeard,
  call,
  collect,
  rejection,
  SAMPLE,
  samplingRequest,
  until,
} from "./support/helpers.mjs";
import { openStreams, pair, traffic } from "./support/session.mjs";

const encoded = (text) => `=?base64?${Buffer.from(text).toString("base64")}?=`;
const lastHeaders = (server, method) =>
  server.requests.findLast(({ message }) => message?.method === method).headers;
const paramHeaders = (server) =>
  Object.fromEntries(
    Object.entries(lastHeaders(server, "tools/call")).filter(([name]) => name.startsWith("mcp-param-")),
  );

it("puts the revision, the method and the name in every request", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }), {
    extensions: { "acme.com/paint": { coats: 2 } },
  });
  await call(client, "größe messen");
  await client.readResource({ uri: "paint://amber" });
  await client.getPrompt({ name: "green", arguments: { thing: "door" } });
  await client.ping();
  for (const { headers, message } of server.requests) {
    assert.deepEqual([headers["mcp-protocol-version"], headers["mcp-method"]], [revision, message.method]);
    const { extensions } = message.params._meta["io.modelcontextprotocol/clientCapabilities"];
    assert.deepEqual(extensions, { "acme.com/paint": { coats: 2 } });
    assert.equal(message.params._meta["io.modelcontextprotocol/logLevel"], undefined);
  }
  assert.deepEqual(
    ["tools/call", "resources/read", "prompts/get", "server/discover"].map(
      (method) => lastHeaders(server, method)["mcp-name"],
    ),
    [encoded("größe messen"), "paint://amber", "green", undefined],
  );
});

it("mirrors the arguments that a tool marks, encoding what a header cannot hold", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  await client.listTools();
  await call(client, "route", { region: "us west", shard: 2 ** 53 - 1, options: { dry: true }, other: "x" });
  assert.deepEqual(paramHeaders(server), {
    "mcp-param-region": "us west",
    "mcp-param-shard": "9007199254740991",
    "mcp-param-dry-run": "true",
  });
  for (const region of ["世界", " padded ", "a\r\nx-injected: 1", "=?base64?literal?=", "\x7f"]) {
    await call(client, "route", { region, shard: null });
    assert.deepEqual(paramHeaders(server), { "mcp-param-region": encoded(region) });
  }
  await call(client, "route", { region: "", shard: 0, options: null });
  assert.equal(paramHeaders(server)["mcp-param-shard"], "0");
  assert.equal(server.messages("tools/call").length, 7);
});

it("lists again and retries once the server wants a header that the client did not know of", async (t) => {
  const { server, client } = await pair(
    t,
    serveHttp({ revision, cache: { ttlMs: 60_000, cacheScope: "public" } }),
  );
  await client.listTools();
  TOOLS.route.inputSchema.properties.zone = { type: "string", "x-mcp-header": "Zone" };
  t.after(() => delete TOOLS.route.inputSchema.properties.zone);
  assert.deepEqual(await call(client, "route", { zone: "b" }), { zone: "b" });
  assert.deepEqual(paramHeaders(server), { "mcp-param-zone": "b" });
});

it("leaves out a tool whose header annotation is invalid, with a warning", async (t) => {
  const { client } = await pair(t, serveHttp({ revision }));
  const warnings = collect(client, "warning");
  const marked = (name, type = "string") => ({ type, "x-mcp-header": name });
  const invalid = {
    spaced: { a: marked("My Region") },
    fractional: { a: marked("A", "number") },
    repeated: { a: marked("Same"), b: marked("SAME") },
    unreachable: { a: { type: "array", items: marked("A") } },
  };
  for (const [name, properties] of Object.entries({
    ...invalid,
    fine: { "x-mcp-header": { type: "string" } },
  })) {
    await call(client, "announce", { tool: { name, inputSchema: { type: "object", properties } } });
  }
  const names = (await client.listTools()).tools.map(({ name }) => name);
  assert.ok(names.includes("fine"));
  for (const name of Object.keys(invalid)) {
    assert.ok(!names.includes(name), name);
    assert.ok(
      warnings.some(({ message }) => message.includes(name)),
      name,
    );
  }
});

it("lists the tools only when a result needs checking, and only once", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  await call(client, "echo", { a: 1 });
  assert.deepEqual(traffic(server), ["server/discover", "tools/call"]);
  const weather = () =>
    client.callTool({ name: "weather", arguments: { result: { structuredContent: { degrees: 1 } } } });
  await Promise.all([weather(), weather()]);
  assert.equal(server.messages("tools/list").filter(({ params }) => !params.cursor).length, 1);
  server.requests.length = 0;
  await weather();
  assert.deepEqual(traffic(server), ["tools/call"]);
});

it("retries an input round under a new id, echoing the state", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }), { onSampling: () => SAMPLE });
  await call(client, "ask", { rounds: [[samplingRequest()]] });
  await call(client, "echo");
  const [first, second, next] = server.messages("tools/call");
  assert.notEqual(first.id, second.id);
  assert.deepEqual(
    [second.params.requestState, second.params.inputResponses],
    ['{"asked":1,"answers":[]}', { q0: SAMPLE }],
  );
  assert.deepEqual([next.params.requestState, next.params.inputResponses], [undefined, undefined]);
  assert.equal(openStreams(server).length, 0);
});

it("cancels by closing the response, with no notification", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  const controller = new AbortController();
  const outcome = rejection(call(client, "hang", { key: "k" }, { signal: controller.signal }));
  await until(() => server.messages("tools/call").length);
  controller.abort();
  assert.equal((await outcome).name, "AbortError");
  await until(() => server.requests.every(({ open }) => !open));
  await client.ping();
  assert.deepEqual(server.messages("notifications/cancelled"), []);
});

it("holds one subscriptions/listen for just what is listened to", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  const listening = (filter) =>
    until(() =>
      isDeepStrictEqual(
        openStreams(server).map(({ message }) => wanted(message.params.notifications)),
        filter,
      ),
    );
  const wanted = (filter) =>
    Object.keys(filter)
      .filter((key) => filter[key] && filter[key].length !== 0)
      .sort();
  const remove = client.on("toolsChanged", () => {});
  await listening([["toolsListChanged"]]);
  await client.subscribeResource({ uri: "paint://amber" });
  await listening([["resourceSubscriptions", "toolsListChanged"]]);
  remove();
  await client.unsubscribeResource({ uri: "paint://amber" });
  await listening([]);
});

it("listens again after the stream drops, and counts the lists as changed", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  const [changes, updates] = [collect(client, "toolsChanged"), collect(client, "resourceUpdated")];
  await client.subscribeResource({ uri: "paint://amber" });
  changes.length = 0;
  server.dropConnections();
  await until(() => changes.length && openStreams(server).length);
  await announceUntilHeard(client, updates, { event: "resourceUpdated", uri: "paint://amber" });
});
