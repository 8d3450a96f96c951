// After a call, an abort, a timeout or close(), nothing is left.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { connect } from "mcp-wasm-client";
import { collectGarbage } from "../chaos/memory.mjs";
import { echoResult, textResult, webPage } from "./mock/features.mjs";
import { FORM } from "./mock/requests.mjs";
import { call, EVERY_WIRE, fails, heard, only, STREAMABLE, scenario, theme, until } from "./scenario.mjs";

const APP = fileURLToPath(new URL("./apps/leaves-nothing.mjs", import.meta.url));

const TOOLS = {
  echo: (x) => x.startStream().event(x.envelope(echoResult(x))), // and the stream stays open
  cut: (x) => x.startStream().end(),
  hang: (x) => x.startStream().progress(1),
  resume: (x) =>
    x.session ? x.startStream().write("id: e0\nretry: 50000\ndata:\n\n").end() : x.startStream(),
  ask: (x, server) => server.ask(x, FORM, () => textResult("answered")),
  drop: (x, server) =>
    until(() => server.openStreams()).then(() => [x.reply(echoResult(x)), server.dropStreams("end")]),
};
const script = {
  intercept: (x, proceed) => (x.headers["x-refuse"] ? webPage(404)(x) : proceed(x)),
  on: {
    "tools/call": (x, server) => TOOLS[x.params.name](x, server),
    "prompts/list": webPage(429, { "retry-after": "40" }),
  },
};

// The HTTP+SSE stream is the connection itself, and stays until close().
const STORIES = {
  "calls, without close()": STREAMABLE,
  "an abort and a timeout, without close()": STREAMABLE,
  "close() in the midst of everything": EVERY_WIRE,
  "close() while the stream waits to reopen": EVERY_WIRE,
  "a connect() that fails": ["legacy"],
};

theme("a Node process exits by itself", () => {
  for (const [story, wires] of Object.entries(STORIES)) {
    scenario(`after ${story}`, wires, script, async ({ server }) => {
      const { stderr } = await promisify(execFile)(process.execPath, [APP, server.url, story], {
        timeout: 25_000,
      });
      assert.equal(stderr, "");
    });
  }
});

const collected = (references) =>
  until(() => collectGarbage().then(() => references.every((reference) => !reference.deref())));

theme("nothing is kept", () => {
  async function callAndForget(client) {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    const [params, onProgress] = [{ name: "echo", arguments: { text: "hello" } }, () => {}];
    const result = await client.callTool(params, { onProgress });
    await assert.rejects(call(client, "hang", options));
    return [params.arguments, onProgress, result, options.onProgress].map((value) => new WeakRef(value));
  }
  scenario("of a call that has settled", EVERY_WIRE, script, async ({ open }) =>
    collected(await callAndForget(await open())),
  );

  async function useAndClose(url) {
    const options = { onElicitForm: () => {}, headers: () => ({}) };
    const client = await connect(url, options);
    const changes = heard(client, "toolsChanged");
    const { tools } = await client.listTools();
    await client.close();
    return [client, options.onElicitForm, options.headers, changes, tools[0]].map(
      (value) => new WeakRef(value),
    );
  }
  scenario("of a client that is closed", EVERY_WIRE, {}, async ({ server }) =>
    collected(await useAndClose(server.url)),
  );
});

theme("close()", () => {
  const GOODBYES = {
    "a 405": webPage(405),
    "a 500": webPage(500),
    "a hang-up": (x) => x.cut(),
    silence: () => {},
  };
  for (const [name, answer] of Object.entries(GOODBYES)) {
    scenario(
      `resolves when its DELETE meets ${name}`,
      ["legacy"],
      { intercept: only("DELETE", answer) },
      async ({ open, server }) => {
        await (await open()).close();
        await until(() => !server.stillOpen());
      },
    );
  }

  scenario("rejects a call that was made in the same tick", EVERY_WIRE, {}, async ({ open }) => {
    const client = await open();
    await Promise.all([fails(call(client, "pay"), "closed"), client.close()]);
  });
});
