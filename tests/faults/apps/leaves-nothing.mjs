// An app that does one thing and then falls off its end. It exits only if the client left nothing running.
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { connect } from "mcp-wasm-client";

const [url, story] = process.argv.slice(2);
const { signal } = new AbortController();
const never = () => new Promise(() => {});
const call = (client, name, options) => client.callTool({ name }, { signal, ...options });

const STORIES = {
  async "calls, without close()"() {
    const client = await connect(url, { signal });
    await client.listTools({}, { signal });
    await call(client, "echo");
    await assert.rejects(call(client, "cut"));
  },
  async "an abort and a timeout, without close()"() {
    const [client, controller] = [await connect(url), new AbortController()];
    await assert.rejects(
      call(client, "hang", { signal: controller.signal, onProgress: () => controller.abort() }),
    );
    await assert.rejects(call(client, "hang", { timeout: 200 }), { kind: "timeout" });
  },
  async "close() in the midst of everything"() {
    const asked = Promise.withResolvers();
    const client = await connect(url, { signal, onElicitForm: () => never(asked.resolve()) });
    client.on("toolsChanged", () => {});
    await client.subscribeResource({ uri: "mock://note" });
    const pending = [
      call(client, "hang"),
      call(client, "resume"),
      client.listPrompts({}, { signal }),
      call(client, "ask"),
    ];
    const ended = Promise.all(pending.map((promise) => assert.rejects(promise, { kind: "closed" })));
    await asked.promise;
    await Promise.all([client.close(), client.close(), ended]);
    await assert.rejects(call(client, "echo"), { kind: "closed" });
    client.on("toolsChanged", () => {});
  },
  async "close() while the stream waits to reopen"() {
    const client = await connect(url);
    const reopening = new Promise((resolve) => client.on("toolsChanged", resolve));
    await call(client, "drop").catch(() => {});
    await reopening;
    await call(client, "drop").catch(() => {});
    await client.close();
  },
  "a connect() that fails": () => assert.rejects(connect(url, { signal, headers: { "x-refuse": "yes" } })),
};

await STORIES[story]();
assert.equal(getEventListeners(signal, "abort").length, 0, "a listener is left on the app's signal");
