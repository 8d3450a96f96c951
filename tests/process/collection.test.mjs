// Whatever an app gives a handle may name that handle. Both are collected all the same.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, streamTransport } from "mcp-wasm-client";
import { jwtBearer } from "mcp-wasm-client/auth";
import { offerCode } from "mcp-wasm-client/code";
import { createHost } from "mcp-wasm-client/host";
import { stdio } from "mcp-wasm-client/node";
import { offerSkills } from "mcp-wasm-client/skills";
import { ISSUER, SERVER, scripted, TOKEN_ENDPOINT, tokenOf } from "../auth/support/scripted.mjs";
import { collectGarbage } from "../chaos/memory.mjs";
import { deferred, fakeServer, run, tool } from "../host/support.mjs";

/** A store that is no `Map`, and whose methods name `holder`. */
const storeNaming = (holder, rows = new Map()) => ({
  get: (key) => holder && rows.get(key),
  set: (key, value) => holder && rows.set(key, value),
  delete: (key) => holder && rows.delete(key),
});

const ANSWERS_ONCE = `process.stdin.once("data", (line) => {
  const result = { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result }));
  process.stdin.once("data", () => process.exit(1));
});`;

/** Each puts its handle in `app`, which all of its closures name. */
const USES = {
  async "a provider"(app) {
    const world = scripted();
    const fetch = (url, init) => app && world.fetch(url, init);
    app.auth = world.oauth({
      store: storeNaming(app),
      fetch,
      authorize: (url) => app && world.authorize(url),
    });
    const stop = app.auth.on("change", () => app);
    await (await connect(SERVER, { auth: app.auth, fetch })).close();
    stop();
  },
  async "a workload's provider"(app) {
    const world = scripted();
    app.auth = jwtBearer({ issuer: ISSUER, assertion: () => app && "a.b.c", fetch: world.fetch });
    await (await world.connect(app.auth)).close();
  },
  async "a client of a transport"(app) {
    const transport = Object.assign(fakeServer([]).transport(), { app, onclose: () => app });
    app.client = await connect(transport, { onSampling: () => app, on: { status: () => app } });
    await app.client.close();
  },
  async "a client of a factory"(app) {
    const server = fakeServer([tool("a")]);
    app.client = await connect(() => app && server.transport());
    await app.client.callTool({ name: "a" }, { onProgress: () => app, tag: app });
    await app.client.close();
  },
  async "a client whose server hung up"(app) {
    const server = fakeServer([]);
    app.client = await connect(Object.assign(server.transport(), { app }));
    server.hangUp();
  },
  async "a client whose factory fails"(app) {
    const server = fakeServer([]);
    const factory = () =>
      app.client ? Promise.reject(new Error("down", { cause: app })) : server.transport();
    app.client = await connect(factory);
    server.hangUp();
    await assert.rejects(app.client.ping());
    await app.client.close();
  },
  async "a client of a process"(app) {
    const args = ["node_modules/@modelcontextprotocol/server-everything/dist/index.js"];
    app.client = await connect(stdio({ command: process.execPath, args, stderr: () => app }));
    await app.client.close();
  },
  async "a client whose process died"(app) {
    const args = ["-e", ANSWERS_ONCE];
    const transport = await stdio({ command: process.execPath, args, stderr: () => app })();
    app.client = await connect(transport, { protocolVersion: "2026-07-28" });
    await assert.rejects(app.client.listTools(), { kind: "closed" });
  },
  async "a transport over streams"(app) {
    app.transport = Object.assign(streamTransport(new TransformStream()), { app });
    await app.transport.start();
    await app.transport.close();
  },
  async "a host"(app) {
    const world = scripted();
    const server = fakeServer([tool("a")]);
    const auth = world.oauth({ store: storeNaming(app) });
    app.host = await createHost({
      servers: { local: { transport: () => app && server.transport() }, remote: { url: SERVER } },
      clientOptions: () => app && { auth, fetch: world.fetch },
      approve: () => app && "always",
      approvals: storeNaming(app),
      cache: storeNaming(app),
    });
    app.host.on("audit", () => app);
    app.client = app.host.client("local");
    await app.host.callTool({ server: "local", name: "a" });
    await app.host.close();
  },
  async "the code offer of a closed host"(app) {
    app.host = await createHost({ servers: { s: fakeServer([tool("a")]) }, approve: () => Boolean(app) });
    app.offer = await offerCode(app.host);
    assert.deepEqual(await run(app.host, [["code__run", { code: "return tools.s__a()" }]]), ["a {}"]);
    await app.host.close();
  },
  async "the skills offer of a closed host"(app) {
    app.host = await createHost({ servers: { s: fakeServer([]) }, approve: () => true });
    app.offer = await offerSkills(app.host, { approve: () => app });
    await app.host.close();
  },
};

async function isCollected(reference) {
  for (let round = 0; round < 30 && reference.deref(); round++) await collectGarbage();
  return !reference.deref();
}

async function leftBy(use) {
  const app = {};
  await use(app);
  return new WeakRef(app);
}

for (const [name, use] of Object.entries(USES)) {
  test(`${name} is collected`, async () => assert.ok(await isCollected(await leftBy(use))));
}

test("a provider keeps what only it refers to", async () => {
  const world = scripted();
  const options = () => ({ store: storeNaming(true), authorize: (url) => world.authorize(url) });
  const auth = world.oauth({ ...options(), fetch: undefined });
  const use = async () => (await connect(SERVER, { auth, fetch: (...args) => world.fetch(...args) })).close();
  await use();
  await collectGarbage();
  await auth.signOut(SERVER);
  assert.ok(world.sentTo(`${ISSUER}/revoke`).length > 0);
  await collectGarbage();
  await use();
  assert.equal(world.visits.length, 2);
});

test("a refresh that outlasts its provider stores the new token", async () => {
  const [world, rows] = [scripted(), new Map()];
  const [asked, answer] = [deferred(), deferred()];
  async function abandonRefresh() {
    const client = await world.connect(world.oauth({ store: storeNaming(true, rows) }));
    world.valid.clear();
    world.routes[TOKEN_ENDPOINT] = () => {
      asked.resolve();
      return answer.promise;
    };
    const listing = assert.rejects(client.listTools());
    await asked.promise;
    await client.close();
    await listing;
  }
  await abandonRefresh();
  await collectGarbage();
  answer.resolve(world.issue());
  await collectGarbage();
  assert.match([...rows.values()].join(), /refresh-2/);
  assert.equal(await tokenOf(world.oauth({ store: storeNaming(true, rows) })), "access-2");
});

test("a listener goes on hearing once the app has let go of its provider", async () => {
  const [world, store, heard] = [scripted(), storeNaming(true), []];
  world.oauth({ store }).on("change", ({ signedIn }) => heard.push(signedIn));
  await collectGarbage();
  await (await world.connect(world.oauth({ store }))).close();
  assert.deepEqual(heard, [true]);
});
