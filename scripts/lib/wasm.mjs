// Compiles one cargo feature to an optimised wasm module with its JS glue, in target/modules/<name>.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { ROOT, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

export const MODULES = ["client", "auth", "host"];

const SETTINGS = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"].map((file) => join(ROOT, file));

export const moduleFolder = (name) => join(ROOT, "target/modules", name);

/** With `quick`, skips wasm-opt and keeps function names, for tests and profiles while developing. */
export function compileModule(name, { quick }) {
  const folder = moduleFolder(name);
  const stampFile = join(folder, "stamp");
  const stamp = `${fingerprint(name)} ${quick}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  const cargo = `build --locked --lib --release --no-default-features --features ${name} --target ${WASM_TARGET}`;
  run("cargo", [...cargo.split(" "), "--target-dir", "target"]);
  const compiled = `target/${WASM_TARGET}/release/mcp_wasm_client.wasm`;
  const bindgen = "--target web --out-name module --omit-default-module-path --remove-producers-section";
  run("wasm-bindgen", [compiled, "--out-dir", folder, ...bindgen.split(" ")]);
  if (!quick) {
    const wasm = join(folder, "module_bg.wasm");
    run(process.execPath, ["node_modules/binaryen/bin/wasm-opt", wasm, "-o", wasm, "-Oz", "--strip-debug"]);
  }
  writeFileSync(stampFile, stamp);
}

// The modules share one cargo artefact, so cargo alone would rebuild all of them every time.
function fingerprint(name) {
  const inModule = (path, module) => path.split(sep).some((part) => part.replace(".rs", "") === module);
  const sources = readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((path) => path.endsWith(".rs"))
    .filter((path) => !MODULES.some((other) => other !== name && inModule(path, other)))
    .map((path) => join(ROOT, "src", path));
  const hash = createHash("sha256");
  for (const file of [...sources.sort(), ...SETTINGS, fileURLToPath(import.meta.url)]) {
    hash.update(readFileSync(file));
  }
  return hash.digest("hex");
}
