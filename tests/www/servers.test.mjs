import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { listen } from "../support/listen.mjs";
import {
  addServer,
  button,
  examplesConnected,
  expand,
  pasteConfig,
  sees,
  serverCard,
  stored,
  useSite,
} from "./support/site.mjs";

const { open, examples } = await useSite();

const names = (page) => page.locator(".server-head strong").allTextContents();

test("servers and switches survive a reload, and a removed server stays removed", async (t) => {
  const page = await open(t);
  await sees(serverCard(page, "modern"), "2026-07-28 · 9 tools");
  await sees(serverCard(page, "legacy"), "2025-11-25 · 9 tools");
  await pasteConfig(page, ` ${examples.modern}\n`);
  await page.keyboard.press("Enter");
  const added = page.locator(".server").nth(2);
  await sees(added, "2026-07-28 · 9 tools");
  await expand(added);
  await added.getByRole("switch", { name: "Roll dice" }).click();
  await page.getByRole("switch", { name: "Use legacy" }).click();
  assert.equal(JSON.parse(await stored(page)).version, 1);

  await page.reload();
  await sees(added, "8 tools");
  await sees(serverCard(page, "legacy"), "Off");
  await sees(page.locator(".composer"), "17 tools");
  await expand(added);
  await button(added, "Remove").click();
  await added.waitFor({ state: "detached" });
  await page.reload();
  await sees(page, "9 tools");
  assert.deepEqual(await names(page), ["modern", "legacy"]);
});

test("a pasted config is explained, asks for its variables, and stores no secret unasked", async (t) => {
  const page = await open(t);
  await pasteConfig(
    page,
    `{ // as VS Code saves it
      "servers": {
        "files": { "command": "npx", "args": ["some-server"] },
        "modern": { "url": "${examples.legacy}" },
        "keyed": { "url": "${examples.modern}", "headers": { "X-Key": "\${input:token}" } },
      } }`,
  );
  await sees(page.getByRole("alert"), /files: .*local program/);
  await page.getByLabel("token", { exact: true }).fill("hunter2");
  const keyed = page.waitForRequest((request) => request.headers()["x-key"] === "hunter2");
  await button(page, "Add 2 servers").click();
  await keyed;
  await sees(serverCard(page, "modern-2"), "2025-11-25");
  assert.doesNotMatch(await stored(page), /hunter2/);
  await page.reload();
  await examplesConnected(page);
  assert.deepEqual(await names(page), ["modern", "legacy", "modern-2"]);
});

test("a server that fails shows the cause", async (t) => {
  const noCors = await listen((_, response) => response.end());
  t.after(noCors.stop);
  const page = await open(t);
  await addServer(page, "closed", noCors.origin);
  await sees(serverCard(page, "closed").getByRole("alert"), "CORS");
});

test("settings that cannot be read are reported and left as they are", async (t) => {
  const page = await open(t);
  for (const text of ['{"version":2}', '{"version":1,"servers":[null]}', "{"]) {
    await page.evaluate((text) => localStorage.setItem("mcp-chat", text), text);
    await page.reload();
    await sees(page, "Your settings cannot be read");
    await page.getByRole("switch", { name: "Use legacy" }).click();
    assert.equal(await stored(page), text);
  }
});

test("a file's own words label its inputs, and a WebSocket server connects", async (t) => {
  const sockets = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(sockets, "listening");
  t.after(() => sockets.close());
  const serverInfo = { name: "socket", version: "1" };
  sockets.on("connection", (socket) =>
    socket.on("message", (text) => {
      const { id, method } = JSON.parse(text);
      const answer =
        method === "initialize"
          ? { result: { protocolVersion: "2025-06-18", capabilities: {}, serverInfo } }
          : { error: { code: -32601, message: "Method not found" } };
      if (id !== undefined) socket.send(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
    }),
  );
  const page = await open(t);
  await pasteConfig(page, {
    inputs: [{ id: "region", type: "pickString", description: "Where your data is", options: ["eu", "us"] }],
    servers: { socket: { url: `ws://127.0.0.1:${sockets.address().port}/\${input:region}` } },
  });
  await sees(page, "Where your data is");
  await page.getByRole("combobox", { name: "region" }).selectOption("eu");
  await button(page, "Add").click();
  await sees(serverCard(page, "socket"), "2025-06-18");
});
