// Serving an app's files, and reading its outcome in Chromium.
import { cpSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { after } from "node:test";
import { read, write } from "../../../scripts/lib/files.mjs";
import { launchBrowser } from "../../support/browser.mjs";
import { listen } from "../../support/listen.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

/** A static file server that knows nothing of wasm. It stops when `test` ends. */
export async function serveFolder(test, folder, headers = {}) {
  const { origin, stop } = await listen(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const body = await readFile(join(folder, pathname)).catch(() => undefined);
    if (!body) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "text/plain", ...headers })
      .end(body);
  });
  test.after(stop);
  return origin;
}

/** Returns a function that opens a page and resolves with its `outcome`. */
export async function chromiumVisitor() {
  const browser = await launchBrowser();
  after(() => browser.close());
  return async (url) => {
    const page = await browser.newPage();
    const crashed = new Promise((_, reject) => page.on("pageerror", reject));
    const visit = async () => {
      await page.goto(url, { timeout: 0 });
      return (await page.waitForFunction(() => globalThis.outcome, null, { timeout: 120_000 })).jsonValue();
    };
    return Promise.race([visit(), crashed]).finally(() => page.close());
  };
}

/** Serves `app` with no bundler: its page and worker import the package's files by path. */
export function serveUnbundled(test, app, headers) {
  const folder = join(app.folder, "unbundled");
  const copy = (from, to = from) => cpSync(join(app.folder, from), join(folder, to), { recursive: true });
  for (const file of ["index.html", "page.js", "worker.js", "steps.js", "server.js"]) copy(file);
  copy("node_modules/mcp-wasm-client");
  for (const file of ["scenario.js", "entries.js"]) {
    const byPath = (_, entry = "/index") => `"./node_modules/mcp-wasm-client/pkg${entry}.js"`;
    write(join(folder, file), read(join(app.folder, file)).replace(/"mcp-wasm-client(\/\w+)?"/g, byPath));
  }
  return serveFolder(test, folder, headers);
}
