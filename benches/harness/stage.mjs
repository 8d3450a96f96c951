// Where the clients run: the server's process, a site with their bundles, pages and Node processes.
import { fork } from "node:child_process";
import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { getRequestListener } from "@hono/node-server";
import { build } from "esbuild";
import { createRelay } from "mcp-wasm-client/relay";
import { ROOT } from "../../scripts/lib/run.mjs";
import { launchBrowser } from "../../tests/support/browser.mjs";
import { listen } from "../../tests/support/listen.mjs";
import { PAGE_ROW_FILES } from "./rows.mjs";

// An isolated page has a finer clock.
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/** What an app imports to connect, list and call; with `oauth`, also to sign in. */
export const importsOf = (name, oauth) =>
  `export * from "./benches/clients/${name}/${oauth ? "signed-in" : "basic"}.mjs";`;

const SCRIPTS = {
  basic: (name) => importsOf(name),
  "signed-in": (name) => importsOf(name, true),
  steps: () => 'export * from "./benches/first-result.mjs";',
  driver: (name, origin) => `
    import * as client from "./benches/clients/${name}/full.mjs";
    import { createDriver } from "./benches/harness/driver.mjs";
    ${PAGE_ROW_FILES.map((file, index) => `import { rows as rows${index} } from "./benches/rows/${file}";`).join("")}
    const rows = [${PAGE_ROW_FILES.map((_, index) => `...rows${index}`)}];
    globalThis.driver = createDriver(rows, { client, ...${JSON.stringify({ name, origin })} });`,
};

export async function openStage() {
  const server = fork(new URL("../server/http.mjs", import.meta.url));
  const [origin] = await once(server, "message");
  const scripts = new Map();
  const relay = getRequestListener(createRelay({ allow: [origin] }));
  const site = await listen((request, response) => {
    if (request.url === "/relay") return relay(request, response);
    const script = scripts.get(request.url);
    if (script)
      response.writeHead(200, { "content-type": "text/javascript", "content-encoding": "gzip" }).end(script);
    else
      response
        .writeHead(200, { "content-type": "text/html", ...ISOLATED })
        .end('<!doctype html><link rel="icon" href="data:,">');
  });
  const browser = await launchBrowser();

  /** Bundles one of `SCRIPTS` and gives its path. A driver keeps its names, for profiles. */
  async function script(kind, name = "") {
    const path = `/${kind}/${name}`;
    if (!scripts.has(path)) {
      const stdin = { contents: SCRIPTS[kind](name, origin), resolveDir: ROOT };
      const { outputFiles } = await build({
        stdin,
        bundle: true,
        minify: kind !== "driver",
        define: { "process.env.NODE_ENV": '"production"' },
        format: "esm",
        platform: "browser",
        write: false,
      });
      scripts.set(path, gzipSync(outputFiles[0].contents, { level: 9 }));
    }
    return path;
  }

  /** A page with its own process, caches and connections, unless it shares a `context` with others. */
  async function newPage(context = browser) {
    const page = await context.newPage();
    await page.goto(site.origin);
    const devtools = await page.context().newCDPSession(page);
    return { page, devtools };
  }

  async function pageDriver(name) {
    const { page, devtools } = await newPage();
    await page.evaluate((path) => import(path).then(() => {}), await script("driver", name));
    const ask = (method, argument) =>
      page.evaluate(([method, argument]) => driver[method](argument), [method, argument]);
    return { ask, devtools, close: () => page.close() };
  }

  function nodeDriver(name) {
    const child = fork(new URL("node-driver.mjs", import.meta.url), [name, origin]);
    const exited = once(child, "exit").then(() => [{ error: "the process ended" }]);
    async function ask(method, argument) {
      child.send({ method, argument }, () => {});
      const [{ value, error }] = await Promise.race([once(child, "message"), exited]);
      if (error) throw new Error(error);
      return value;
    }
    return { ask, close: () => child.kill() };
  }

  return {
    origin,
    script,
    newPage,
    newContext: () => browser.newContext(),
    chromiumVersion: browser.version(),
    newDriver: (name, runtime) => (runtime === "node" ? nodeDriver(name) : pageDriver(name)),
    async close() {
      await browser.close();
      site.stop();
      server.kill();
    },
  };
}
