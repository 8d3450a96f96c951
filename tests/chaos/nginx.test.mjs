// Chromium, through nginx, to two stateless servers on the official SDK, one of which is stopped midway.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { until } from "../faults/scenario.mjs";
import { serveHttp } from "../servers/http.mjs";
import { MODERN } from "../servers/revisions.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { serveApp } from "../support/page.mjs";
import { ledger } from "./ledger.mjs";
import { startNginx } from "./nginx.mjs";

const [browser, app] = await Promise.all([launchBrowser(), serveApp()]);
after(() => Promise.all([browser.close(), app.stop()]));

/** In the page: makes calls at once, and gives for each its text or its error's kind. */
function payAll({ keys, ms }) {
  const pay = (key) =>
    client.callTool(
      { name: "pay", arguments: { key, ms, padding: 5000 } },
      { onProgress: () => started.push(key) },
    );
  return Promise.all(
    keys.map((key) =>
      pay(key).then(
        ({ content }) => content[0].text,
        ({ kind }) => kind,
      ),
    ),
  );
}

const keys = (prefix, length) => Array.from({ length }, (_, index) => `${prefix}-${index}`);

for (const protocolVersion of [MODERN, "2025-11-25"]) {
  test(`calls go on through nginx when a server stops (${protocolVersion})`, {
    timeout: 120_000,
  }, async (t) => {
    const runs = [[], []];
    const servers = await Promise.all(
      runs.map((list) => serveHttp({ revision: MODERN, legacy: "stateless" }, ledger(MODERN, list))),
    );
    const nginx = await startNginx(servers.map(({ url }) => url));
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    t.after(() => Promise.all([page.close(), nginx.stop(), ...servers.map((server) => server.stop())]));

    await page.goto(app.origin);
    await page.evaluate(
      async ([url, protocolVersion]) => {
        globalThis.started = [];
        globalThis.client = await mcp.connect(url, { protocolVersion });
        client.on("toolsChanged", () => {});
      },
      [nginx.url, protocolVersion],
    );
    const pay = (keys, ms = 0) => page.evaluate(payAll, { keys, ms });

    assert.deepEqual(await pay(keys("before", 40)), keys("before", 40));
    assert.ok(
      runs.every((list) => list.length >= 10),
      "the calls were not shared",
    );

    // Twenty streams at once, and their progress through gzip, before any has ended.
    const during = pay(keys("during", 20), 4000);
    await page.waitForFunction(() => started.filter((key) => key.startsWith("during")).length === 20);
    servers[0].stop();
    const expected = keys("during", 20).map((key) => (runs[0].includes(key) ? "network" : key));
    assert.deepEqual(await during, expected);
    assert.ok(expected.includes("network"));

    assert.deepEqual(await pay(keys("after", 40)), keys("after", 40));
    assert.equal(await page.evaluate(async () => (await client.listTools()).tools.length), 1);
    assert.equal(runs.flat().length, 100, "a tool ran twice");

    await until(() => nginx.posts().length > 100);
    assert.ok(nginx.posts().every(({ protocol }) => protocol === "HTTP/2.0"));
    assert.ok(nginx.posts().filter(({ encoding }) => encoding === "gzip").length >= 80);
  });
}

test("over HTTP/2 every client gets its notification stream", { timeout: 120_000 }, async (t) => {
  const server = await serveHttp({ revision: MODERN }, ledger(MODERN, []));
  const nginx = await startNginx([server.url]);
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  t.after(() => Promise.all([page.close(), nginx.stop(), server.stop()]));

  await page.goto(app.origin);
  await page.evaluate(async (url) => {
    for (let count = 0; count < 10; count++) (await mcp.connect(url)).on("toolsChanged", () => {});
  }, nginx.url);
  await until(
    () => server.requests.filter(({ message }) => message?.method === "subscriptions/listen").length === 10,
  );
});
