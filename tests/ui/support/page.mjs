// A page under a strict CSP that has the client and the dialogs as `mcp` and `ui`.
import { basename } from "node:path";
import { after } from "node:test";
import { build } from "esbuild";
import { ROOT } from "../../../scripts/lib/run.mjs";
import { serveFiles } from "../../../www/server/files.mjs";
import { useBrowser } from "./tab.mjs";

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; img-src data:; connect-src http://127.0.0.1:*; frame-src http://127.0.0.1:*; require-trusted-types-for 'script'";

const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
  <meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta name="color-scheme" content="light dark">
  <link rel="icon" href="data:,"><script type="module" src="stdin.js"></script><main><button>Opener</button></main>`;

const SOURCE = `import * as mcp from "mcp-wasm-client"; import * as ui from "mcp-wasm-client/ui";
  const settled = (promise) => promise.catch((error) => ({ rejected: error.kind ?? error.name }));
  Object.assign(globalThis, { mcp, ui, settled });`;

export async function usePage() {
  const { outputFiles } = await build({
    stdin: { contents: SOURCE, resolveDir: ROOT },
    outdir: "unwritten",
    bundle: true,
    splitting: true,
    format: "esm",
    write: false,
  });
  const files = outputFiles.map(({ path, contents }) => [basename(path), contents]);
  const { origin, stop } = await serveFiles(new Map([["index.html", HTML], ...files]));
  after(stop);
  const openTab = useBrowser();
  return { origin, open: (t, options) => openTab(t, origin, options) };
}

/** Starts `work` in the page without waiting for it. Returns the function that does wait. */
export async function begin(page, work, argument) {
  const handle = await page.evaluateHandle(`({ outcome: settled((${work})(${JSON.stringify(argument)})) })`);
  return () => handle.evaluate(({ outcome }) => outcome);
}
