// Builds the benchmark's Rust app as the manual advises for a release, and bundles it with its JS.
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT, run } from "../../scripts/lib/run.mjs";
import { WASM_TARGET } from "../../scripts/lib/toolchain.mjs";

const TARGET = join(ROOT, "target/bench-app");
const built = new Map();

/** Gives `{ wasm, glue }`: the module's bytes, and the path of its JS. */
export function buildApp(features) {
  if (!built.has(features)) built.set(features, compile(features));
  return built.get(features);
}

function compile(features) {
  const folder = join(TARGET, `with-${features.replaceAll(",", "-")}`);
  const source = [
    "--locked",
    "--manifest-path",
    join(ROOT, "benches/rust/Cargo.toml"),
    "--features",
    features,
  ];
  // From elsewhere, cargo does not see this repository's .cargo/config.toml.
  run("cargo", ["build", "-q", "--release", ...source, "--target", WASM_TARGET, "--target-dir", TARGET], {
    cwd: tmpdir(),
  });
  const compiled = join(TARGET, WASM_TARGET, "release/bench_app.wasm");
  run("wasm-bindgen", [compiled, "--target", "web", "--remove-name-section", "--out-dir", folder]);
  const wasm = join(folder, "bench_app_bg.wasm");
  run(process.execPath, ["node_modules/binaryen/bin/wasm-opt", wasm, "-o", wasm, "-Oz"]);
  return { wasm: readFileSync(wasm), glue: join(folder, "bench_app.js") };
}

export async function bundle(contents) {
  const stdin = { contents, resolveDir: ROOT };
  const options = { bundle: true, minify: true, format: "esm", platform: "browser", write: false };
  // wasm-bindgen repeats a key for each function that is imported from one file.
  const logOverride = { "duplicate-object-key": "silent" };
  return (await build({ stdin, logOverride, ...options })).outputFiles[0].text;
}
