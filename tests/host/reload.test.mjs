// A page that is reloaded, with its cache in IndexedDB.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { serveHttp } from "../servers/http.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { serveApp } from "../support/page.mjs";
import { turnOf } from "./support.mjs";

const APP = `
import { createHost } from "mcp-wasm-client/host";

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
const opening = indexedDB.open("app");
opening.onupgradeneeded = () => opening.result.createObjectStore("cache");
const database = done(opening);
const rows = async () => (await database).transaction("cache", "readwrite").objectStore("cache");
const cache = {
  get: async (key) => done((await rows()).get(key)),
  set: async (key, value) => done((await rows()).put(value, key)),
  delete: async (key) => done((await rows()).delete(key)),
};
window.start = async (url) => {
  Object.assign(window, { asked: 0, audit: [] });
  window.host = await createHost({ servers: { s: { url } }, cache, approve: () => ++asked > 0 });
  host.on("audit", (event) => audit.push(event));
  await host.settled();
  return host.client("s").snapshot().sessionId;
};`;

test("a task survives a reload in its one session, and a second tab starts its own", async (t) => {
  const made = [];
  const everything = () => made[made.push(createServer()) - 1].server;
  const [browser, app, server] = await Promise.all([
    launchBrowser(),
    serveApp(APP),
    serveHttp({ revision: "2025-11-25" }, everything),
  ]);
  t.after(async () => {
    await browser.close();
    for (const one of [app, server]) one.stop();
    for (const { cleanup } of made) cleanup();
  });
  const context = await browser.newContext();
  async function load(tab) {
    await tab.goto(app.origin);
    return tab.evaluate((url) => start(url), server.url);
  }
  const tab = await context.newPage();
  const session = await load(tab);
  const turn = turnOf("openai-chat", [["s__simulate-research-query", { topic: "reloads" }]]);
  const tasks = await tab.evaluate(
    (turn) =>
      new Promise((resolve) => {
        host.runToolCalls("openai-chat", turn, {
          onCall: ({ id, taskId }) => taskId && resolve({ [id]: taskId }),
        });
      }),
    turn,
  );

  assert.equal(await load(tab), session);
  const [result] = await tab.evaluate(
    ([turn, tasks]) => host.runToolCalls("openai-chat", turn, { tasks }),
    [turn, tasks],
  );
  assert.match(result.content, /Research Report: reloads/);
  const told = await tab.evaluate(() => [asked, audit.map(({ outcome, taskId }) => [outcome, taskId])]);
  assert.deepEqual(told, [0, [["ok", tasks.c0]]]);
  assert.deepEqual([server.messages("tools/call").length, server.sessions.size], [1, 1]);

  const second = await context.newPage();
  const other = await load(second);
  assert.notEqual(other, session);
  assert.deepEqual([await load(tab), await load(second), server.sessions.size], [session, other, 2]);
});
