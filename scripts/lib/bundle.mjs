// Bundles pkg-template and the wasm modules into pkg/.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { ROOT } from "./run.mjs";
import { moduleFolder } from "./wasm.mjs";

const ENTRY_POINTS = {
  index: "pkg-template/index.ts",
  node: "pkg-template/node/index.ts",
  auth: "pkg-template/auth/index.ts",
  host: "pkg-template/host/index.ts",
  ui: "pkg-template/ui/index.ts",
};

const wasmModules = {
  name: "wasm-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^#wasm\// }, ({ path }) => ({
      path: join(moduleFolder(path.split("/")[1]), "module.js"),
    }));
    bundler.onResolve({ filter: /^#embedded\// }, ({ path }) => ({
      path: path.split("/")[1],
      namespace: "embedded",
    }));
    // Base64 of gzip costs 1% once the bundle is gzipped; base64 of the plain module would cost 30%.
    bundler.onLoad({ filter: /./, namespace: "embedded" }, ({ path }) => ({
      contents: gzipSync(readFileSync(join(moduleFolder(path), "module_bg.wasm")), { level: 9 }),
      loader: "base64",
    }));
    // wasm-bindgen copies src/js/*.js for each module. Using the originals leaves one McpError class.
    bundler.onResolve({ filter: /^\.\/snippets\// }, ({ path }) => ({
      path: join(ROOT, ...path.split("/").slice(3)),
    }));
  },
};

export const bundlePackage = () =>
  build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: "pkg",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    packages: "external",
    plugins: [wasmModules],
  });
