// The packed package in Chromium, in a page and in a module worker, through each bundler with no configuration.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, EXPECTED, WITHOUT_SCRIPTS } from "./support/app.mjs";
import { chromiumVisitor, serveFolder, serveUnbundled } from "./support/site.mjs";

const app = await createApp(["vite", "webpack", "webpack-cli", "esbuild"]);
const visit = await chromiumVisitor();

const works = async (origin, expected = EXPECTED) =>
  assert.deepEqual(await visit(`${origin}/index.html`), { page: expected, worker: expected });

function serveBuild(t, folder) {
  cpSync(join(app.folder, "index.html"), join(app.folder, folder, "index.html"), { force: false });
  return serveFolder(t, join(app.folder, folder));
}

test("no bundler", async (t) => works(await serveUnbundled(t, app)));

test("Vite's dev server", async (t) =>
  works(await app.start(t, (port) => ["vite", "--host", "127.0.0.1", "--port", port, "--strictPort"])));

test("Vite's build", async (t) => {
  const { stderr } = await app.run("vite", "build", "--outDir", "by-vite");
  // This app imports every entry point into one chunk, so Vite may advise splitting it.
  const advice = /^\[plugin builtin:vite-reporter\] \n\(!\) Some chunks are larger .*\n(- .*\n)*/;
  assert.equal(stderr.replace(advice, ""), "");
  await works(await serveBuild(t, "by-vite"));
});

test("webpack", async (t) => {
  const output = [
    "--output-path",
    "by-webpack",
    "--output-filename",
    "[name].js",
    "--output-public-path",
    "/",
  ];
  const strict = ["--no-performance", "--fail-on-warnings"];
  await app.run("webpack", "./page.js", "--mode", "production", ...output, ...strict);
  cpSync(join(app.folder, "by-webpack/main.js"), join(app.folder, "by-webpack/page.js"));
  await works(await serveBuild(t, "by-webpack"));
});

test("esbuild", async (t) => {
  const options = ["--bundle", "--minify", "--outdir=by-esbuild", "--format=esm", "--log-level=warning"];
  const { stderr } = await app.run("esbuild", "page.js", "worker.js", ...options);
  assert.equal(stderr, "");
  await works(await serveBuild(t, "by-esbuild"));
});

test("esbuild, into one CommonJS file for Node", async () => {
  await app.run("esbuild", "print.js", "--bundle", "--platform=node", "--outfile=by-esbuild/print.cjs");
  assert.deepEqual(await app.outcome("node", "by-esbuild/print.cjs"), EXPECTED);
});

const policy = (sources) => ({
  "content-security-policy": `default-src 'none'; connect-src http://127.0.0.1:*; script-src ${sources}`,
});

test("a strict Content Security Policy needs only 'wasm-unsafe-eval'", async (t) =>
  works(await serveUnbundled(t, app, policy("'self' 'wasm-unsafe-eval'")), WITHOUT_SCRIPTS));

test("scripts also need blob: workers", async (t) =>
  works(await serveUnbundled(t, app, policy("'self' 'wasm-unsafe-eval'; worker-src 'self' blob:"))));

test("a policy without it gets an error that says what to add", async (t) => {
  const { page, worker } = await visit(`${await serveUnbundled(t, app, policy("'self'"))}/index.html`);
  for (const { error } of [page, worker]) assert.match(error, /^McpError: .* Add 'wasm-unsafe-eval'/);
});
