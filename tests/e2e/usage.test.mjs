// Wrong arguments from JavaScript give a `usage` error that names the argument, and do no harm.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { inspect } from "node:util";
import { connect, portTransport, streamTransport } from "mcp-wasm-client";
import { stdio } from "mcp-wasm-client/node";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, MODERN } from "../servers/revisions.mjs";
import { call, collect, failure } from "./support/helpers.mjs";
import { inMemory, LOCAL_TARGETS } from "./support/local-targets.mjs";
import { workshopProgram } from "./support/programs.mjs";
import { connected, serving } from "./support/session.mjs";

const refuses = (attempt, pattern = /./) => failure((async () => attempt())(), "usage", pattern);
const circular = {};
circular.self = circular;

describe("connect()", () => {
  for (const server of [
    undefined,
    null,
    42,
    "",
    "example.com/mcp",
    "ftp://127.0.0.1/",
    {},
    { send() {} },
    () => 42,
  ]) {
    it(`refuses the server ${inspect(server)}`, () => refuses(() => connect(server)));
  }

  for (const options of [
    { timeout: -1 },
    { timeout: "5000" },
    { timeout: Number.NaN },
    { protocolVersion: "1999-01-01" },
    { clientInfo: "my-app" },
    { signal: new AbortController() },
    { onSampling: true },
    { onElicitForm: {} },
    { roots: "file:///work" },
    { roots: [{ uri: "/work" }] },
    { limits: { maxPages: "many" } },
    { extensions: 1 },
    { fetch: {} },
  ]) {
    const [name] = Object.keys(options);
    it(`refuses ${inspect(options, { depth: 2, breakLength: 200 }).slice(0, 50)}`, () =>
      refuses(
        () => connect(inMemory(MODERN), options).then((client) => client.close()),
        new RegExp(name, "i"),
      ));
  }

  it("refuses headers that HTTP cannot carry, without showing them", async (t) => {
    const { url, requests } = await serving(t, serveHttp({ revision: MODERN }));
    for (const headers of [
      "x-key: hunter2",
      { "x-key": "hunter2\r\nx: y" },
      () => ({ "x key": "hunter2" }),
    ]) {
      assert.doesNotMatch(inspect(await refuses(() => connect(url, { headers }), /header/)), /hunter2/);
    }
    assert.deepEqual(requests, []);
  });

  it("takes undefined for any option", async () => {
    const names =
      "clientInfo protocolVersion timeout signal limits extensions headers fetch auth onSampling roots";
    const client = await connect(
      inMemory(MODERN),
      Object.fromEntries(names.split(" ").map((name) => [name, undefined])),
    );
    assert.deepEqual((await call(client, "capabilities")).capabilities, {});
    await client.close();
  });

  it("refuses what is not a pair of streams, or not a port", async () => {
    await refuses(() => connect(streamTransport({ readable: process.stdin })));
    await refuses(() => connect(streamTransport()));
    await refuses(() => connect(portTransport({})));
  });
});

for (const revision of ERAS) {
  describe(`a client of ${revision}`, () => {
    let client;
    let messages;
    before(async () => {
      client = await connect(inMemory(revision));
      messages = collect(client, "message");
    });
    after(() => client.close());

    for (const [method, args, pattern] of [
      ["callTool", []],
      ["callTool", ["echo"]],
      ["callTool", [{ name: 1 }], /name/],
      ["callTool", [{ name: "echo", arguments: '{"a":1}' }], /arguments/],
      ["callTool", [{ name: "echo", arguments: [1] }], /arguments/],
      ["callTool", [{ name: "echo" }, { timeout: "soon" }], /timeout/],
      ["callTool", [{ name: "echo" }, { signal: {} }], /signal/],
      ["callTool", [{ name: "echo" }, { onProgress: 1 }], /onProgress/],
      ["listTools", [{ cursor: 4 }], /cursor/],
      ["listTools", ["4"]],
      ["readResource", [{ url: "paint://amber" }], /uri/],
      ["subscribeResource", [{}], /uri/],
      ["getPrompt", [{}], /name/],
      ["complete", [null]],
      ["resumeTask", [{}], /taskId/],
      ["request", [{ params: {} }], /method/],
      ["request", ["ping"]],
      ["setLoggingLevel", ["loud"], /level/i],
      ["setRoots", [[{ uri: "file:///work" }]], /roots/],
      ["on", ["toolChanged", () => {}], /toolsChanged/],
      ["on", ["log"]],
    ]) {
      it(`refuses ${method}(${args.map((arg) => inspect(arg))}), sending nothing`, async () => {
        messages.length = 0;
        await refuses(() => client[method](...args), pattern);
        assert.deepEqual(messages, []);
      });
    }

    it("is usable afterwards", async () => {
      assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
    });
  });

  it(`${revision}: refuses arguments that JSON cannot hold, over HTTP and over a stream`, async (t) => {
    const { url } = await serving(t, serveHttp({ revision }));
    for (const target of [
      url,
      LOCAL_TARGETS["streamTransport()"](revision),
      stdio(workshopProgram(revision)),
    ]) {
      const client = await connected(t, target);
      await refuses(() => call(client, "echo", circular), /JSON/);
      assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
    }
  });
}

it("works behind the deep proxies of reactive frameworks", async (t) => {
  const reactive = (target) =>
    new Proxy(target, {
      get(...args) {
        const value = Reflect.get(...args);
        return value && typeof value === "object" ? reactive(value) : value;
      },
    });
  const client = reactive(await connected(t, LOCAL_TARGETS["streamTransport()"](MODERN)));
  assert.equal(client.status, "connected");
  assert.deepEqual(await call(client, "echo", reactive({ list: [1, { a: 2 }] })), { list: [1, { a: 2 }] });
});
