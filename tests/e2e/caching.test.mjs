// Caching by `ttlMs` and `cacheScope`.
import assert from "node:assert/strict";
import { it } from "node:test";
import { serveHttp } from "../servers/http.mjs";
import { MODERN as revision } from "../servers/revisions.mjs";
import { announceUntilHeard, call, collect, until } from "./support/helpers.mjs";
import { connected, pair } from "./support/session.mjs";

const cached = (t, options, cache) =>
  pair(t, serveHttp({ revision, cache: { ttlMs: 3_600_000, cacheScope: "private", ...cache } }), options);

/** The text of this resource is the number of times that the server has been asked for it. */
const reads = async (client, uri = "count://reads") => (await client.readResource({ uri })).contents[0].text;

it("answers each fresh list and read without a request", async (t) => {
  const { server, client } = await cached(t);
  const everything = () =>
    Promise.all([
      client.listTools(),
      client.listPrompts(),
      client.listResources(),
      client.listResourceTemplates(),
      reads(client),
    ]);
  const first = await everything();
  server.requests.length = 0;
  assert.deepEqual(await everything(), first);
  assert.deepEqual(server.requests, []);
});

it("keeps results of different params apart", async (t) => {
  const { client } = await cached(t);
  for (const uri of ["paint://a", "paint://b", "paint://a"])
    assert.equal(await reads(client, uri), `Contents of ${uri}`);
  const count = async (params) => (await client.listPrompts(params)).prompts.length;
  assert.deepEqual(
    [await count(), await count({ cursor: "8" }), await count({ cursor: "4" }), await count()],
    [9, 1, 4, 9],
  );
});

it("asks again once a result is stale", async (t) => {
  const { client } = await cached(t, {}, { ttlMs: 50 });
  await until(async () => (await reads(client)) === "3");
});

it("keeps nothing when ttlMs is 0, or when the cache is off", async (t) => {
  for (const { client } of [
    await cached(t, {}, { ttlMs: 0 }),
    await cached(t, { limits: { maxCacheBytes: 0 } }),
  ]) {
    assert.deepEqual([await reads(client), await reads(client)], ["1", "2"]);
  }
});

it("is safe from a caller that edits a result", async (t) => {
  const { client } = await cached(t);
  const original = structuredClone(await client.listTools());
  for (let round = 0; round < 2; round++) {
    const { tools } = await client.listTools();
    tools.find(({ name }) => name === "weather").outputSchema.required.push("invented");
    tools.length = 0;
    (await client.readResource({ uri: "count://reads" })).contents[0].text = "edited";
  }
  assert.deepEqual([await client.listTools(), await reads(client)], [original, "1"]);
  await client.callTool({ name: "weather", arguments: { result: { structuredContent: { degrees: 1 } } } });
});

it("is safe from a caller that edits the result which filled it", async (t) => {
  const { client } = await cached(t);
  const { tools } = await client.listTools();
  tools.find(({ name }) => name === "weather").outputSchema.required.push("invented");
  tools[0].name = "renamed";
  assert.equal((await client.listTools()).tools[0].name, "echo");
  await client.callTool({ name: "weather", arguments: { result: { structuredContent: { degrees: 1 } } } });
});

it("is emptied by a change notification before listeners hear of it", async (t) => {
  const { client } = await cached(t);
  const changes = collect(client, "toolsChanged");
  await announceUntilHeard(client, changes, { event: "toolsChanged" });
  await client.listTools();
  const lists = [];
  client.on("toolsChanged", () => lists.push(client.listTools()));
  await call(client, "announce", {
    event: "toolsChanged",
    tool: { name: "new", inputSchema: { type: "object" } },
  });
  await until(async () => (await lists.at(-1))?.tools.at(-1).name === "new");

  const updates = collect(client, "resourceUpdated");
  await client.subscribeResource({ uri: "count://reads" });
  assert.equal(await reads(client), "1");
  await announceUntilHeard(client, updates, { event: "resourceUpdated", uri: "count://reads" });
  assert.equal(await reads(client), "2");
});

it("does not keep a result that took input", async (t) => {
  const names = ["Ada", "Grace"];
  const { client } = await cached(t, {
    onElicitForm: () => ({ action: "accept", content: { name: names.shift() } }),
  });
  assert.deepEqual([await reads(client, "ask://name"), await reads(client, "ask://name")], ["Ada", "Grace"]);
});

it("never shares a private result across credentials", async (t) => {
  let user = "ada";
  const { server, client } = await cached(t, { headers: () => ({ authorization: `Bearer ${user}` }) });
  assert.deepEqual([await reads(client), await reads(client)], ["1", "1"]);
  user = "grace";
  assert.equal(await reads(client), "2");
  assert.equal(
    await reads(await connected(t, server.url, { headers: { authorization: "Bearer alan" } })),
    "3",
  );
});

it("lets the oldest entries go when it is full", async (t) => {
  const { server, client } = await cached(t, { limits: { maxCacheBytes: 20_000 } });
  const uri = (index) => `paint://${index}/${"x".repeat(1000)}`;
  for (let index = 0; index < 30; index++) await reads(client, uri(index));
  server.requests.length = 0;
  await reads(client, uri(29));
  assert.equal(server.requests.length, 0);
  await reads(client, uri(0));
  assert.equal(server.requests.length, 1);
});
