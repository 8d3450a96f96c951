// Builds the file that the first script loads: the worker's source as a string, and QuickJS.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";
import { write } from "./files.mjs";
import { ROOT } from "./run.mjs";

const QUICKJS = "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm";

/** Returns the files that were bundled in from other packages. */
export async function bundleCodeEngine() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ["pkg-template/code/engine/worker.ts"],
    bundle: true,
    format: "iife",
    target: "es2022",
    platform: "browser",
    // The worker is handed its module, and looks for no file.
    define: { "import.meta.url": '""' },
    minify: true,
    metafile: true,
    write: false,
  });
  const wasm = readFileSync(join(ROOT, QUICKJS));
  const engine = `export const source = ${JSON.stringify(outputFiles[0].text)};
export const gzipped = "${gzipSync(wasm, { level: 9 }).toString("base64")}";
export const length = ${wasm.length};
`;
  write("pkg/code-engine.js", engine);
  write("pkg/commonjs/code-engine.js", (await transform(engine, { format: "cjs" })).code);
  return Object.keys(metafile.inputs).filter((file) => file.includes("node_modules/"));
}
