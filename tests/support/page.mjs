// A Chromium page that has the built package, on an origin of its own.
import { build } from "esbuild";
import { ROOT } from "../../scripts/lib/run.mjs";
import { listen } from "./listen.mjs";

/** Bundles `source`, a module that may import the package, for a browser. */
export async function bundleForBrowser(source) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    platform: "browser",
    write: false,
  });
  return outputFiles[0].text;
}

/** Serves a blank page that runs `source` at every path. By default it sets `globalThis.mcp`. */
export async function serveApp(source = 'import * as mcp from "mcp-wasm-client"; globalThis.mcp = mcp;') {
  const script = await bundleForBrowser(source);
  const html =
    '<!doctype html><html lang="en"><title>Test</title><script type="module" src="/app.js"></script>';
  return listen((request, response) => {
    const [type, body] = request.url === "/app.js" ? ["text/javascript", script] : ["text/html", html];
    response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
  });
}
