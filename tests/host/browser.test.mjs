import assert from "node:assert/strict";
import { test } from "node:test";
import { startServers } from "../auth/support/servers.mjs";
import { serveHttp } from "../servers/http.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { serveApp } from "../support/page.mjs";

test("a page goes from a pasted config to results, in both eras", async (t) => {
  const [browser, app, modern, older] = await Promise.all([
    launchBrowser(),
    serveApp('import * as host from "mcp-wasm-client/host"; globalThis.library = host;'),
    serveHttp({ revision: "2026-07-28" }),
    serveHttp({ revision: "2025-11-25" }),
  ]);
  t.after(async () => {
    await browser.close();
    for (const server of [app, modern, older]) server.stop();
  });
  const page = await browser.newPage();
  await page.goto(app.origin);
  const mcpServers = {
    modern: { url: modern.url },
    older: { command: "npx", args: ["mcp-remote", older.url] },
    local: { command: "uvx", args: ["anything"] },
  };
  const { statuses, results } = await page.evaluate(async (text) => {
    const { servers } = await library.parseConfig(text);
    const host = await library.createHost({ servers, approve: () => true });
    await host.settled();
    const tools = await host.tools("openai-responses", { query: "echo", limit: 2, readResource: false });
    const turn = tools.map(({ name }) => ({
      type: "function_call",
      call_id: name,
      name,
      arguments: '{"n":1}',
    }));
    const results = await host.runToolCalls("openai-responses", turn);
    const statuses = host.servers().map(({ status }) => status);
    await host.close();
    return { statuses, results: results.map(({ call_id, output }) => `${call_id} ${output}`) };
  }, JSON.stringify({ mcpServers }));
  assert.deepEqual(statuses, ["connected", "connected", "failed"]);
  assert.deepEqual(results, ['modern__echo {"n":1}', 'older__echo {"n":1}']);
});

const SIGN_IN_APP = `
import { completeSignIn, oauth } from "mcp-wasm-client/auth";
import { createHost } from "mcp-wasm-client/host";

completeSignIn();
window.start = async (url, mode) => {
  window.auth = oauth({ redirectUri: "/callback", mode });
  const options = { servers: { s: { url } }, clientOptions: { auth }, approve: () => true, patience: 0 };
  window.host = await createHost(options);
};`;

test("hosts in two tabs follow a closed popup, a sign-in and a sign-out", async (t) => {
  const [browser, app, { server }] = await Promise.all([
    launchBrowser(),
    serveApp(SIGN_IN_APP),
    startServers(t),
  ]);
  t.after(() => Promise.all([browser.close(), app.stop()]));
  const context = await browser.newContext();
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await tab.goto(app.origin);
  async function popupOf(action) {
    const [popup] = await Promise.all([context.waitForEvent("page"), tabs[0].evaluate(action, server.url)]);
    await popup.getByRole("button", { name: "Allow" }).waitFor();
    return popup;
  }
  async function allReach(status, toolCount) {
    for (const tab of tabs) {
      await tab.waitForFunction((wanted) => host.servers()[0].status === wanted, status);
      assert.equal(await tab.evaluate(() => host.catalogue().length), toolCount);
    }
  }

  await tabs[1].evaluate((url) => start(url, "manual"), server.url);
  const abandoned = await popupOf((url) => start(url, "popup"));
  // A popup that closes before the page's timer has seen it open could be one that COOP cut off.
  await tabs[0].evaluate(async () => {
    for (let poll = 0; poll < 15; poll++) await new Promise((resolve) => setTimeout(resolve, 100));
  });
  await abandoned.close();
  await allReach("needs-auth", 0);
  const popup = await popupOf((url) => void auth.signIn(url));
  await popup.getByRole("button", { name: "Allow" }).click({ noWaitAfter: true });
  await allReach("connected", 3);
  await tabs[1].evaluate((url) => auth.signOut(url), server.url);
  await allReach("needs-auth", 0);
});
