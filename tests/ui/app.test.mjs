import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { McpServer } from "@modelcontextprotocol/server";
// Only its server object is used. Its own program listens on every interface.
import { createServer as createPublishedServer } from "@modelcontextprotocol/server-basic-vanillajs";
import { serveFiles } from "../../www/server/files.mjs";
import { serveMcp } from "../../www/server/mcp.mjs";
import { listen } from "../support/listen.mjs";
import { usePage } from "./support/page.mjs";
import { button, sees } from "./support/tab.mjs";

const { open, origin: pageOrigin } = await usePage();
const sandboxPage = readFileSync(new URL(import.meta.resolve("mcp-wasm-client/sandbox.html")));
const sandbox = await serveFiles(new Map([["index.html", sandboxPage]]), { framedBy: pageOrigin });
after(sandbox.stop);

/** Shows the app of the server's first tool. */
async function showApp(t, era, createServer) {
  const server = await serveMcp({ era, createServer, pageOrigin });
  t.after(server.stop);
  const page = await open(t);
  const loaded = () =>
    page.evaluate(() => performance.getEntries().some(({ name }) => name.includes("app-bridge")));
  assert.equal(await loaded(), false);
  await page.evaluate(
    async ([url, sandboxUrl]) => {
      const client = await mcp.connect(url, { extensions: ui.APPS_EXTENSION });
      const [tool] = (await client.listTools()).tools;
      const result = client.callTool({ name: tool.name, arguments: {} });
      const onMessage = ([{ text }]) => document.querySelector("main").append(text);
      const options = {
        client,
        approve: ui.approveTool,
        server: "demo",
        tool,
        result,
        sandboxUrl,
        onMessage,
      };
      document.body.append(ui.createAppView(options));
    },
    [server.url, sandbox.origin],
  );
  return { page, loaded, app: page.frameLocator("iframe").frameLocator("iframe") };
}

test("a published app shows its result, and needs consent to call a tool or open a link", async (t) => {
  const { page, app, loaded } = await showApp(t, "legacy", createPublishedServer);
  const time = app.locator("#server-time");
  await sees(app, /^\d{4}-\d\d-\d\dT/);
  assert.equal(await loaded(), true);

  await button(app, "Get Server Time").click();
  await button(page.getByRole("dialog", { name: "demo Let the app run this tool?" }), "Deny").click();
  await time.filter({ hasText: "ERROR" }).waitFor();
  await button(app, "Get Server Time").click();
  await button(page, "Allow once").click();
  await sees(app, /^\d{4}-\d\d-\d\dT/);

  await button(app, "Send Message").click();
  await sees(page, "This is message text.");
  await button(app, "Open Link").click();
  await sees(page.getByRole("dialog"), "https://modelcontextprotocol.io/");
  await page.evaluate(() => document.querySelector("mcp-app").remove());
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

/** A server whose app is an empty page, in which the test then acts as the app. */
async function blankApp(t, { csp, permissions, mimeType = "text/html;profile=mcp-app", ran = [] } = {}) {
  const resourceUri = "ui://test/app.html";
  return showApp(t, "modern", () => {
    const server = new McpServer({ name: "apps", version: "1" });
    const tools = {
      show: { resourceUri },
      forApp: { visibility: ["app"] },
      forModel: { visibility: ["model"] },
    };
    for (const [name, ui] of Object.entries(tools)) {
      server.registerTool(name, { _meta: { ui } }, () => {
        ran.push(name);
        return { content: [] };
      });
    }
    const blob = Buffer.from("<p>Blank é</p>").toString("base64");
    server.registerResource("app", resourceUri, {}, () => ({
      contents: [{ uri: resourceUri, mimeType, blob, _meta: { ui: { csp, permissions } } }],
    }));
    return server;
  });
}

test("an app may call only the tools that are visible to apps", async (t) => {
  const ran = [];
  const { page, app } = await blankApp(t, { ran });
  const callTool = (name) =>
    app.getByText("Blank é").evaluate((_, name) => {
      parent.postMessage(
        { jsonrpc: "2.0", id: Math.random().toString(), method: "tools/call", params: { name } },
        "*",
      );
      return new Promise((resolve) => addEventListener("message", ({ data }) => data.id && resolve(data)));
    }, name);
  for (const name of ["forModel", "missing"])
    assert.match((await callTool(name)).error.message, /that an app may call/);
  await Promise.all([callTool("forApp"), button(page, "Always allow").click()]);
  await callTool("forApp");
  assert.deepEqual(
    ran.filter((name) => name !== "show"),
    ["forApp", "forApp"],
  );
});

test("an app that keeps asking cannot lock the user out of the page", async (t) => {
  const { page, app } = await blankApp(t);
  await app.getByText("Blank é").evaluate(() => {
    const ask = (id) =>
      parent.postMessage({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "forApp" } }, "*");
    for (let id = 1; id <= 10; id++) ask(id);
    addEventListener("message", ({ data }) => {
      if (data.id <= 10) ask(data.id + 10);
      else if (data.error) document.body.append(data.error.message);
    });
  });
  for (let refusal = 0; refusal < 3; refusal++) await button(page, "Deny").click();
  await sees(app, "may ask no more");
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("an app reaches only the origins that it declares, and neither the page nor the sandbox", async (t) => {
  const reached = [];
  const peer = async (name) => {
    const server = await listen((_, response) => {
      reached.push(name);
      response.writeHead(200, { "access-control-allow-origin": "*" }).end();
    });
    t.after(server.stop);
    return server.origin;
  };
  const [declared, other] = [await peer("declared"), await peer("other")];
  const csp = {
    connectDomains: [declared, "*", "http:", `${declared} ${other}`],
    resourceDomains: [`x; img-src ${other}`],
  };
  const { page, app } = await blankApp(t, { csp });
  const body = app.getByText("Blank é");
  const outcomes = await body.evaluate(
    async (_, [declared, other]) => {
      localStorage.setItem("key", "kept");
      const attempts = [
        () => fetch(declared),
        () => fetch(other),
        () => Object.assign(new Image(), { src: other }).decode(),
        async () => top.document.title,
        async () => parent.document.title,
      ];
      const settled = await Promise.allSettled(attempts.map((attempt) => attempt()));
      return [localStorage.getItem("key"), origin, ...settled.map(({ status }) => status)];
    },
    [declared, other],
  );
  assert.deepEqual(outcomes, ["kept", "null", "fulfilled", "rejected", "rejected", "rejected", "rejected"]);

  const outer = page.frameLocator("iframe").locator("body");
  await outer.evaluate(() => {
    globalThis.blocked = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve));
  });
  await body.evaluate((_, other) => void setTimeout(() => location.assign(other)), other);
  assert.equal(await outer.evaluate(async () => (await blocked).violatedDirective), "frame-src");
  assert.deepEqual(reached, ["declared"]);
});

test("an app may write to the clipboard if it asks to, and gets no other permission", async (t) => {
  for (const [permissions, expected] of [
    [{ clipboardWrite: {}, camera: {} }, "copied"],
    [undefined, "NotAllowedError"],
  ]) {
    const { page, app } = await blankApp(t, { permissions });
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const body = app.getByText("Blank é");
    await body.click();
    const copy = () =>
      navigator.clipboard.writeText("from the app").then(
        () => "copied",
        ({ name }) => name,
      );
    assert.equal(await body.evaluate(copy), expected);
    const allowed = await body.evaluate(() => document.featurePolicy.allowedFeatures());
    assert.ok(!allowed.includes("camera") && !allowed.includes("clipboard-read"));
    if (permissions) assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "from the app");
  }
});

test("a resource that is not an app is reported, not run", async (t) => {
  const { page } = await blankApp(t, { mimeType: "text/plain" });
  await sees(page.getByRole("alert"), "is not of the type text/html;profile=mcp-app");
  assert.equal(page.frames().length, 1);
});
