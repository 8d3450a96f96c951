// The MUSTs of the Apps specification, against an app that speaks the protocol by hand.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { McpServer } from "@modelcontextprotocol/server";
import { serveFiles } from "../../www/server/files.mjs";
import { serveMcp } from "../../www/server/mcp.mjs";
import { listen } from "../support/listen.mjs";
import { usePage } from "./support/page.mjs";
import { button, sees } from "./support/tab.mjs";

const sandboxPage = readFileSync(new URL(import.meta.resolve("mcp-wasm-client/sandbox.html")));
const { open, origin: pageOrigin } = await usePage();
const sandbox = await serveFiles(new Map([["index.html", sandboxPage]]), { framedBy: pageOrigin });
after(sandbox.stop);

const APP = `<!doctype html><script>
  const heard = [];
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const next = (test) => new Promise((resolve) => addEventListener("message", ({ data }) => test(data) && resolve(data)));
  const notice = (name) => next(({ method }) => method === "ui/notifications/" + name);
  function ask(method, params) {
    const id = String(Math.random());
    post({ id, method, params });
    return next((message) => message.id === id);
  }
  const initialize = () =>
    ask("ui/initialize", { appInfo: { name: "a", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" });
  const initialized = () => post({ method: "ui/notifications/initialized", params: {} });
  const start = () => initialize().then(initialized).then(() => notice("tool-result"));
  addEventListener("message", ({ data }) => data.method && heard.push(data.method.split("/").at(-1)));
  Object.assign(window, { heard, post, next, notice, ask, initialize, initialized, start });
</script><p>App é</p>`;

/** A `result` of null is a call that was stopped. */
async function show(t, { csp, result = { content: [] }, html = APP, prepare = () => {} } = {}) {
  const saved = [];
  const resourceUri = "ui://test/app.html";
  const createServer = () => {
    const server = new McpServer({ name: "apps", version: "1" });
    server.registerTool("save", { _meta: { ui: { resourceUri } } }, () => ({
      content: [],
      count: saved.push(1),
    }));
    server.registerResource("app", resourceUri, {}, () => ({
      contents: [
        { uri: resourceUri, mimeType: "text/html;profile=mcp-app", text: html, _meta: { ui: { csp } } },
      ],
    }));
    return server;
  };
  const server = await serveMcp({ era: "modern", createServer, pageOrigin });
  t.after(server.stop);
  const page = await open(t);
  await page.evaluate(prepare);
  await page.evaluate(
    async ([url, sandboxUrl, given]) => {
      const client = await mcp.connect(url);
      const [tool] = (await client.listTools()).tools;
      const main = document.querySelector("main");
      const onMessage = ([{ text }]) => main.append(text);
      const options = { client, approve: ui.approveTool, server: "demo", tool, sandboxUrl, onMessage };
      const result = given ?? Promise.reject(new Error("Stopped"));
      globalThis.view = main.appendChild(ui.createAppView({ ...options, result }));
    },
    [server.url, sandbox.origin, result],
  );
  const app = page.frameLocator("iframe").frameLocator("iframe");
  const inApp = (work, argument) => app.getByText("App é").evaluate(work, argument);
  return { page, app, saved, inApp };
}

test("an app hears nothing before `initialized`, then what it missed, and its input only once", async (t) => {
  const { page, inApp } = await show(t);
  const { result } = await inApp(() => initialize());
  assert.equal(
    result.hostContext.containerDimensions.width,
    (await page.locator("iframe").boundingBox()).width,
  );
  await page.evaluate(() => {
    globalThis.changed = new Promise(
      (done) => (matchMedia("(prefers-color-scheme: dark)").onchange = () => done()),
    );
  });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.evaluate(() => changed);
  assert.deepEqual(await inApp(() => ask("ping").then(() => heard)), []);

  const theme = await inApp(async () => {
    const change = notice("host-context-changed");
    initialized();
    initialized();
    await notice("tool-result");
    await ask("ping");
    return (await change).params.theme;
  });
  assert.equal(theme, "dark");
  assert.deepEqual(await inApp(() => heard), ["host-context-changed", "tool-input", "tool-result"]);
});

test("a message of one block, as the specification writes it, is taken", async (t) => {
  const { page, inApp } = await show(t);
  await inApp(() =>
    start().then(() => ask("ui/message", { role: "user", content: { type: "text", text: "Hello" } })),
  );
  await sees(page, "Hello");
});

test("an app may greet as the specification's example does, and is told its display mode", async (t) => {
  const { inApp } = await show(t);
  const answers = await inApp(async () => {
    const clientInfo = { name: "a", version: "1" };
    const greeting = await ask("initialize", { capabilities: {}, clientInfo, protocolVersion: "2026-01-26" });
    post({ method: "ui/notifications/initialized" });
    await notice("tool-result");
    const display = await ask("ui/request-display-mode", { mode: "fullscreen" });
    return [greeting.result.hostContext.availableDisplayModes, display.result.mode];
  });
  assert.deepEqual(answers, [["inline"], "inline"]);
});

test("an app gets an error result whole, and hears of a call that has none as cancelled", async (t) => {
  const error = {
    content: [{ type: "text", text: "No" }],
    structuredContent: { a: 1 },
    isError: true,
    _meta: { b: 2 },
  };
  for (const [result, name, expected] of [
    [error, "tool-result", error],
    [null, "tool-cancelled", { reason: "Stopped" }],
  ]) {
    const { inApp } = await show(t, { result });
    const heard = await inApp(
      (_, name) =>
        initialize()
          .then(initialized)
          .then(() => notice(name)),
      name,
    );
    assert.deepEqual(heard.params, expected);
  }
});

test("the frame takes the height that its app asks for, up to a limit", async (t) => {
  const { page, inApp } = await show(t);
  await inApp(() => start());
  for (const [height, expected] of [
    [321, 321],
    [9000, 1200],
  ]) {
    await inApp((_, height) => {
      post({ method: "ui/notifications/size-changed", params: { width: 100, height } });
      return ask("ping");
    }, height);
    assert.equal((await page.locator("iframe").boundingBox()).height, expected);
  }
});

const saveOnTeardown = async () => {
  await start();
  next(({ method }) => method === "ui/resource-teardown").then(async ({ id }) => {
    await ask("tools/call", { name: "save" });
    post({ id, result: {} });
  });
};

test("an app that is removed, even along with its parent, can save first", async (t) => {
  const { page, inApp, saved } = await show(t);
  await inApp(saveOnTeardown);
  const isStillThere = await page.evaluate(() => {
    view.remove();
    document.querySelector("main").remove();
    return view.isConnected;
  });
  assert.equal(isStillThere, false);
  assert.equal(await page.locator("iframe").isVisible(), false);
  await button(page, "Allow once").click();
  await page.locator("iframe").waitFor({ state: "detached" });
  assert.equal(saved.length, 1);
});

test("without moveBefore(), close() waits in place while the app saves", async (t) => {
  const { page, inApp, saved } = await show(t, { prepare: () => delete Element.prototype.moveBefore });
  await inApp(saveOnTeardown);
  await Promise.all([page.evaluate(() => view.close()), button(page, "Allow once").click()]);
  assert.deepEqual([saved.length, await page.locator("mcp-app").count()], [1, 0]);
});

test("an app that never answers the teardown ends all the same", async (t) => {
  const { page, inApp } = await show(t);
  await inApp(() => start());
  await page.evaluate(() => view.close());
  assert.equal(await page.locator("iframe").count(), 0);
});

test("a declared frame keeps its origin, while a large app around it stays confined", async (t) => {
  const reached = [];
  const [declared, other] = await Promise.all(
    ["declared", "other"].map(async (name) => {
      const server = await listen((_, response) => {
        reached.push(name);
        response.writeHead(200, { "content-type": "text/html" }).end("<p>Framed</p>");
      });
      t.after(server.stop);
      return server.origin;
    }),
  );
  const html = `${APP}<!--${"x".repeat(3e6)}--><iframe src="${declared}"></iframe><iframe src="${other}"></iframe>`;
  const { page, app, inApp } = await show(t, { csp: { frameDomains: [declared] }, html });
  const framed = app.locator("iframe").first().contentFrame().getByText("Framed");
  assert.equal(await framed.evaluate(() => origin), declared);
  await sees(page, `This app may contact ${declared}`);

  const outcomes = await inApp(async (_, other) => {
    await start();
    localStorage.setItem("key", "kept");
    const attempts = [
      async () => parent.document,
      async () => top.document,
      () => fetch(other, { mode: "no-cors" }),
    ];
    const settled = await Promise.allSettled(attempts.map((attempt) => attempt()));
    return [origin, document.compatMode, localStorage.getItem("key"), ...settled.map(({ status }) => status)];
  }, other);
  assert.deepEqual(outcomes, ["null", "CSS1Compat", "kept", "rejected", "rejected", "rejected"]);
  assert.deepEqual(reached, ["declared"]);
});

test("an app that declares no policy gets the restrictive default", async (t) => {
  const probe = `<script>try { window.outcome = eval("'ran'") } catch ({ name }) { window.outcome = name }</script>`;
  for (const [csp, expected] of [
    [undefined, ["EvalError", false]],
    [{}, ["ran", true]],
  ]) {
    const { inApp } = await show(t, { csp, html: probe + APP });
    assert.deepEqual(
      await inApp(async () => [outcome, await fetch("data:,").then(Boolean, () => false)]),
      expected,
    );
  }
});
