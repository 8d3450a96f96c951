// The extension of docs/extensions.md, built from that page and loaded into Chromium.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { ROOT } from "../../scripts/lib/run.mjs";
import { startAuthorizationServer } from "../auth/support/authorization-server.mjs";
import { snippets } from "../docs/markdown.mjs";
import { launchOptions } from "../support/browser.mjs";
import { listen } from "../support/listen.mjs";
import { button, sees } from "../ui/support/tab.mjs";
import { serveNotes } from "./notes-server.mjs";

const FILES = ["manifest.json", "src/shared.js", "src/worker.js", "panel.html", "src/panel.js"];

/** `change` may edit the manifest. */
async function install(t, url, change = () => {}) {
  // Inside the checkout, where the package's name resolves.
  const folder = mkdtempSync(join(ROOT, "target/extension-"));
  mkdirSync(join(folder, "src"));
  for (const [index, { code }] of snippets("docs/extensions.md", ["json", "js", "html"]).entries()) {
    const local = code
      .replace("https://example.com/mcp", url)
      .replace("https://example.com", "http://127.0.0.1");
    const manifest = index === 0 && JSON.parse(local);
    if (manifest) change(manifest);
    writeFileSync(join(folder, FILES[index]), manifest ? JSON.stringify(manifest) : local);
  }
  const entryPoints = ["src/worker.js", "src/panel.js"];
  await build({ absWorkingDir: folder, entryPoints, bundle: true, format: "esm", outdir: "." });
  cpSync(join(ROOT, "pkg/sandbox.html"), join(folder, "sandbox.html"));

  const context = await chromium.launchPersistentContext("", {
    ...launchOptions(`--load-extension=${folder}`),
    ignoreDefaultArgs: ["--disable-extensions"],
  });
  t.after(async () => {
    await context.close();
    rmSync(folder, { recursive: true });
  });
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  const panel = await context.newPage();
  await panel.goto(new URL("panel.html", worker.url()).href);
  const search = (query) => panel.evaluate((query) => chrome.runtime.sendMessage({ query }), query);
  return { panel, search };
}

async function stopWorker(page) {
  const session = await page.context().newCDPSession(page);
  const { promise: stopped, resolve } = Promise.withResolvers();
  session.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
    if (versions.some(({ runningStatus }) => runningStatus === "stopped")) resolve();
  });
  await session.send("ServiceWorker.enable");
  await session.send("ServiceWorker.stopAllWorkers");
  await stopped;
  await session.detach();
}

/** Asks again until the answer is not an error, since each host hears of a sign-in in its own time. */
async function onceSignedIn(ask) {
  for (let tries = 0; tries < 100; tries++) {
    const answer = await ask();
    if (!answer.error) return answer;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return ask();
}

test("it signs in, shows an app, and calls a tool after its worker was stopped", async (t) => {
  const authorization = await startAuthorizationServer();
  t.after(authorization.stop);
  const server = await serveNotes(authorization);
  t.after(server.stop);
  const { panel, search } = await install(t, server.url);
  assert.match((await search("tea")).error, /needs-auth/);

  await panel.waitForFunction(() => document.querySelector("#sign-in").onclick);
  const opening = panel.context().waitForEvent("page");
  await button(panel, "Sign in").click();
  await button(await opening, "Allow").click({ noWaitAfter: true });
  assert.equal((await onceSignedIn(() => search("tea"))).content[0].text, "Notes on tea");

  await button(panel, "Show my notes").click();
  await button(panel, "Allow once").click();
  await sees(panel.frameLocator("iframe").frameLocator("iframe"), "Two notes, without chrome.runtime");

  const sessions = server.sessions();
  await stopWorker(panel);
  await authorization.expireAccessTokens();
  assert.equal((await search("cake")).content[0].text, "Notes on cake");
  assert.deepEqual([authorization.count("authorization"), authorization.refreshes()], [1, 1]);
  assert.equal(server.sessions(), sessions);
  assert.deepEqual([...server.origins], [panel.url().replace("/panel.html", "")]);
});

test("without 'wasm-unsafe-eval', the error says where that goes in a manifest", async (t) => {
  const server = await listen((_, response) => response.end());
  t.after(server.stop);
  const { search } = await install(t, server.origin, (manifest) => {
    delete manifest.content_security_policy.extension_pages;
  });
  assert.match((await search("tea")).error, /'wasm-unsafe-eval'.*extension_pages/);
});
