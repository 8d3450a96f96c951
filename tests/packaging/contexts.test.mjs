// Every function of the app's runs in its call's async context, in each runtime that has one.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ensureRuntime } from "../../scripts/lib/toolchain.mjs";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, MODERN } from "../servers/revisions.mjs";
import { serveWebSocket } from "../servers/websocket.mjs";
import { createApp } from "./support/app.mjs";
import { startWorkerd } from "./support/workerd.mjs";

const ON_A_CHANNEL = ["intercept", "onElicitForm", "onProgress"];
const OVER_HTTP = [...ON_A_CHANNEL, "fetch", "handshake", "headers", "onUnauthorized", "token"].sort();

const routes = [];
for (const revision of ERAS) {
  const [http, socket] = [await serveHttp({ revision }), await serveWebSocket({ revision })];
  after(() => [http, socket].map((server) => server.stop()));
  routes.push({ url: http.url, ran: OVER_HTTP });
  // Before 2026-07-28, a channel does not say which of several calls a question belongs to.
  routes.push({ url: socket.url, ran: ON_A_CHANNEL, takesTurns: revision !== MODERN });
}
const expected = routes.map(({ ran }) => ({ ran, wrong: [] }));

const app = await createApp(["wrangler"]);
const RUNTIMES = {
  "Node 20": [ensureRuntime("node-20", "nodejs=20", "node"), "--experimental-websocket", "--no-warnings"],
  "Node 24": [ensureRuntime("node-24", "nodejs=24", "node")],
  Deno: [ensureRuntime("deno", "deno", "deno"), "run", "--allow-net=127.0.0.1"],
  Bun: [ensureRuntime("bun", "bun", "bun")],
};
for (const [name, command] of Object.entries(RUNTIMES)) {
  test(name, async () =>
    assert.deepEqual(await app.outcome(...command, "contexts-print.js", JSON.stringify(routes)), expected),
  );
}

test("workerd", async (t) => {
  const origin = await startWorkerd(t, app, "contexts-cloudflare.js");
  async function run(route) {
    const init = { method: "POST", body: JSON.stringify(route), signal: AbortSignal.timeout(30_000) };
    return (await fetch(origin, init)).json();
  }
  assert.deepEqual(await Promise.all(routes.map(run)), expected);
});
