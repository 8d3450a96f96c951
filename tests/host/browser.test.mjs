import assert from "node:assert/strict";
import { test } from "node:test";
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
    const tools = await host.tools("openai-responses", { query: "echo", limit: 2 });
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
