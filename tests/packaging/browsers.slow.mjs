// The packed package in Firefox and WebKit, in a page and in a module worker.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ensureDebian, ensureFirefox } from "../../scripts/lib/toolchain.mjs";
import { createApp, EXPECTED } from "./support/app.mjs";
import { serveUnbundled } from "./support/site.mjs";
import { visitWithDriver } from "./support/webdriver.mjs";

const firefox = ensureFirefox();
ensureDebian(["webkit2gtk-driver"], ["WebKitWebDriver"]);
ensureDebian(["xvfb", "xauth"], ["xvfb-run"]);
const app = await createApp();

const BROWSERS = {
  Firefox: {
    driver: (port) => ["geckodriver", "--host", "127.0.0.1", "--port", port],
    capabilities: { "moz:firefoxOptions": { binary: firefox, args: ["-headless"] } },
  },
  WebKitGTK: {
    driver: (port) => [
      "xvfb-run",
      "--auto-servernum",
      "WebKitWebDriver",
      "--host=127.0.0.1",
      `--port=${port}`,
    ],
    capabilities: {},
  },
};

for (const [name, { driver, capabilities }] of Object.entries(BROWSERS)) {
  test(name, async (t) => {
    const url = `${await serveUnbundled(t, app)}/index.html`;
    const { outcome, version } = await visitWithDriver(await app.start(t, driver), capabilities, url);
    t.diagnostic(`${name} ${version}`);
    assert.deepEqual(outcome, { page: EXPECTED, worker: EXPECTED });
  });
}
