// What an app downloads: its imports, bundled, minified and gzipped.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { ROOT } from "./run.mjs";

export const DOWNLOADS = ["", "/auth", "/host"].map((entry) => ({
  name: `mcp-wasm-client${entry}`,
  source: `export * from "mcp-wasm-client${entry}";`,
}));

/** `source` is a module that re-exports what the app uses. */
export async function downloadBytes(source) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}
