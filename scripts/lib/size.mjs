// What an app downloads: its imports, bundled, minified and compressed at the highest level of gzip and of Brotli.
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { ROOT } from "./run.mjs";

const CLIENT = 'export { connect } from "mcp-wasm-client";';

/** The build prints these sizes, and a test fails if one is over its budget. */
export const DOWNLOADS = [
  { name: "connect", budget: 106_000, source: CLIENT },
  {
    name: "connect and oauth",
    budget: 176_000,
    source: `${CLIENT} export { oauth } from "mcp-wasm-client/auth";`,
  },
  { name: "oauth alone", budget: 74_000, source: 'export { oauth } from "mcp-wasm-client/auth";' },
  {
    name: "parseConfig alone",
    budget: 125_000,
    source: 'export { parseConfig } from "mcp-wasm-client/host";',
  },
  { name: "createHost", budget: 232_000, source: 'export { createHost } from "mcp-wasm-client/host";' },
  { name: "skills alone", budget: 64_000, source: 'export * from "mcp-wasm-client/skills";' },
  // With the engine, which is a file of its own where a bundler splits code.
  { name: "code alone", budget: 305_000, source: 'export * from "mcp-wasm-client/code";' },
];

/** `source` is a module that re-exports what the app uses. */
export async function bundleApp(source) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    write: false,
  });
  return outputFiles[0];
}

const COMPRESS = { gzip: (contents) => gzipSync(contents, { level: 9 }), brotli: brotliCompressSync };

export const downloadBytes = async (source, encoding = "gzip") =>
  COMPRESS[encoding]((await bundleApp(source)).contents).length;

/** Both sizes, as text. */
export async function describeDownload(source) {
  const kilobytes = async (encoding) => `${((await downloadBytes(source, encoding)) / 1000).toFixed(1)} kB`;
  return `${await kilobytes("gzip")} with gzip, ${await kilobytes("brotli")} with Brotli`;
}
