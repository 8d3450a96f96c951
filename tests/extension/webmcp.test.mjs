// The recipes of docs/webmcp.md, against Chromium's own WebMCP and the real bridge.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../scripts/lib/run.mjs";
import { snippets } from "../docs/markdown.mjs";
import { listen } from "../support/listen.mjs";
import { serveApp } from "../support/page.mjs";
import { useBrowser } from "../ui/support/tab.mjs";

const vacated = await listen();
vacated.stop();
const recipes = (language) =>
  snippets("docs/webmcp.md", [language])
    .map(({ code }) => code.replace("8080", new URL(vacated.origin).port))
    .join("\n");

const site = await serveApp(`${recipes("js")}
  import { createHost } from "mcp-wasm-client/host";
  import { fakeServer, tool, turnOf } from "./tests/host/support.mjs";
  Object.assign(globalThis, { followPageTools, offerToBrowser, connectToBridge, createHost, fakeServer, tool, turnOf });`);
after(site.stop);
const openTab = useBrowser("--enable-features=WebMCP");

test("a model calls a page's tools, also one that changes them as it runs", async (t) => {
  const page = await openTab(t, site.origin);
  const { asked, results, names } = await page.evaluate(async () => {
    const asked = [];
    const host = await createHost({ servers: {}, approve: ({ tool }) => asked.push(tool.name) > 0 });
    const refresh = followPageTools(host);
    const register = (name, execute, inputSchema) =>
      document.modelContext.registerTool({ name, description: name, inputSchema, execute });
    async function open({ id }) {
      await register("close", () => "closed");
      return { opened: id };
    }
    await register("open", open, { type: "object", properties: { id: { type: "integer" } } });

    const results = [];
    for (const call of [["page__open", { id: "x" }], ["page__open", { id: 7 }], ["page__close"]]) {
      await refresh();
      const [{ content }] = await host.runToolCalls("openai-chat", turnOf("openai-chat", [call]));
      results.push(content);
    }
    return { asked, results, names: host.catalogue().map(({ name }) => name) };
  });
  assert.match(results[0], /integer/);
  assert.deepEqual(results.slice(1), ['{"opened":7}', "closed"]);
  assert.deepEqual(asked, ["open", "close"]);
  assert.deepEqual(names.sort(), ["page__close", "page__open"]);
});

test("the browser's agent gets a host's tools as they change, and needs approval", async (t) => {
  const page = await openTab(t, site.origin);
  await page.evaluate(async () => {
    globalThis.server = fakeServer([tool("read"), tool("erase")]);
    const approve = ({ tool }) => tool.name !== "erase";
    await offerToBrowser(await createHost({ servers: { notes: server }, approve }));
  });
  const call = (name) =>
    page.evaluate(async (name) => {
      const tools = await document.modelContext.getTools();
      const tool = tools.find((tool) => tool.name === name);
      return tool && JSON.parse(await document.modelContext.executeTool(tool, { id: 1 }));
    }, name);

  assert.deepEqual((await call("notes__read")).content, [{ type: "text", text: 'read {"id":1}' }]);
  assert.equal((await call("notes__erase")).isError, true);
  assert.deepEqual(await page.evaluate(() => server.calls.map(({ name }) => name)), ["read"]);

  await page.evaluate(() => server.setTools([tool("write")]));
  while (!(await call("notes__write"))) await sleep(50, undefined, { signal: t.signal });
  assert.equal(await call("notes__read"), undefined);
});

test("a page reaches a stdio server through the bridge, only with its key", async (t) => {
  const stdio = ["ignore", "pipe", "ignore"];
  const bridge = spawn("sh", ["-c", recipes("sh")], { cwd: ROOT, detached: true, stdio });
  t.after(() => process.kill(-bridge.pid));
  const key = String(await once(bridge.stdout, "data")).trim();
  while (!(await fetch(`${vacated.origin}/ping`).catch(() => false))) {
    assert.equal(bridge.exitCode, null);
    await sleep(100);
  }

  const page = await openTab(t, site.origin);
  const echo = async (key) => {
    try {
      const client = await connectToBridge(key);
      return (await client.callTool({ name: "echo", arguments: { message: "hi" } })).content[0].text;
    } catch ({ kind }) {
      return kind;
    }
  };
  assert.equal(await page.evaluate(echo, key), "Echo: hi");
  assert.equal(await page.evaluate(echo, "wrong"), "auth");
});
