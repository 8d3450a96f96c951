// Runs browser/cases in Chromium. The page and the mock are on different origins, so CORS is real.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, describe, test } from "node:test";
import { launchBrowser } from "../support/browser.mjs";
import { servePage } from "./browser/page-server.mjs";
import { withRequestLog } from "./mock/explain.mjs";

const CASES = new URL("./browser/cases/", import.meta.url);
const cases = [];
for (const file of readdirSync(CASES)) cases.push(...(await import(new URL(file, CASES))).default);

const browser = await launchBrowser();
after(() => browser.close());

// A tab is kept from case to case: starting a renderer costs more than most cases do.
const idleTabs = [];

async function runCase(t, { run, given, worker, csp, insecure, verdict, server: start }) {
  const server = await start();
  const { promise: reported, resolve: finished, reject } = Promise.withResolvers();
  const site = await servePage({
    run,
    config: { url: server.url, given, worker },
    csp: csp?.(server.origin),
    calls: { finished, server: (action, ...args) => server[action](...args) },
  });
  t.after(() => {
    site.stop();
    server.stop();
  });
  t.signal.onabort = () => reject(t.signal.reason);

  // Loopback counts as secure. With its own server as the proxy, the page can have any other name.
  const proxy = insecure ? { server: site.origin, bypass: "127.0.0.1" } : undefined;
  const tab = (!insecure && idleTabs.pop()) || (await browser.newPage({ proxy }));
  try {
    tab
      .goto(`${insecure ? "http://lan.test" : site.origin}/index.html`, { waitUntil: "commit" })
      .catch(reject);
    const { value, pageErrors } = await reported;
    assert.deepEqual([...server.bugs, ...pageErrors], []);
    verdict(value, server);
    if (insecure) await tab.close();
    else idleTabs.push(tab);
  } catch (error) {
    await tab.close();
    throw withRequestLog(error, server);
  }
}

describe("in Chromium", { concurrency: 4 }, () => {
  for (const each of cases)
    test(`${each.name}: ${each.expect}`, { timeout: 150_000 }, (t) => runCase(t, each));
});
