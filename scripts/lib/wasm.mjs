// Compiles one cargo feature to an optimised wasm module with its JS glue, in target/modules/<name>.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { split } from "../../pkg-template/wasm/streams.js";
import { linkedCrates } from "./crates.mjs";
import { list, read, write } from "./files.mjs";
import { writeGlue } from "./glue.mjs";
import { output, ROOT, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

export const MODULES = ["client", "uri_template", "auth", "host", "config"];

const SETTINGS = [
  "Cargo.toml",
  "Cargo.lock",
  ".cargo/config.toml",
  "pkg-template/wasm/streams.js",
  ...["wasm", "glue", "optimize", "panics"].map((script) => `scripts/lib/${script}.mjs`),
];

export const moduleFolder = (name) => join(ROOT, "target/modules", name);

/** With `quick`, skips the optimiser and keeps function names, for tests and profiles while developing. */
export async function compileModule(name, { quick }) {
  const folder = moduleFolder(name);
  const stampFile = join(folder, "stamp");
  const stamp = `${fingerprint(name)} ${quick}`;
  if (existsSync(stampFile) && read(stampFile) === stamp) return;
  write(stampFile, "");

  const profile = quick ? "development" : "release";
  // Cargo leaves out link-time optimisation while the crate is also built as an rlib.
  const cargo = `rustc --locked --lib --crate-type cdylib --profile ${profile} --no-default-features --features ${name} --target ${WASM_TARGET}`;
  run("cargo", [...cargo.split(" "), "--target-dir", "target", "--config", hideMachinePaths()]);
  const compiled = `target/${WASM_TARGET}/${profile}/mcp_wasm_client.wasm`;
  const bindgen = "--target bundler --out-name module --remove-producers-section";
  run("wasm-bindgen", [compiled, "--out-dir", folder, ...bindgen.split(" ")]);

  // Merely loading the optimiser takes a second.
  const module = quick ? unoptimized(folder) : await (await import("./optimize.mjs")).optimize(folder);
  write(join(folder, "module.wasm"), module.bytes);
  write(join(folder, "packed.json"), JSON.stringify(await pack(module)));
  writeGlue(folder, module);
  write(stampFile, stamp);
}

/** A module as it is embedded: the arguments of `unpack` in pkg-template/wasm. */
async function pack(module) {
  const { bytes, starts } = split(module.bytes);
  return [Buffer.from(await module.gzip(bytes)).toString("base64"), bytes.length, starts];
}

function unoptimized(folder) {
  const bytes = readFileSync(join(folder, "module_bg.wasm"));
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  return {
    bytes,
    gzip: gzipSync,
    imports: imports.map(({ module, name }) => ({ from: module, name, module, field: name })),
    exports: new Map(),
  };
}

// Rust puts the path of each place that can panic into the module.
function hideMachinePaths() {
  const registries = linkedCrates().map(({ folder }) => dirname(folder));
  const folders = new Set([output("rustc", ["--print", "sysroot"]), ...registries]);
  const flags = [...folders].map((folder) => `--remap-path-prefix=${folder}=`);
  return `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`;
}

// The modules share one cargo artefact, so cargo alone would rebuild all of them every time.
function fingerprint(name) {
  const hash = createHash("sha256").update(output("rustc", ["--version", "--verbose"]));
  hash.update(process.env.RUSTFLAGS ?? "");
  for (const file of [...sourcesOf(name), ...SETTINGS]) hash.update(read(file));
  return hash.digest("hex");
}

/** The files of src/, less those of the modules that are declared for other features only. */
function sourcesOf(feature) {
  const gated = (parent, declarations) =>
    [...read(declarations).matchAll(/#\[cfg\((.*feature.*)\)\]\s*(?:pub\S* )?mod (\w+);/g)]
      .filter(([, condition]) => !condition.includes(`"${feature}"`) && !condition.includes('"npm"'))
      .map(([, , module]) => new RegExp(`^${parent}/${module}[./]`));
  const others = [...gated("src", "src/lib.rs"), ...gated("src/bindings", "src/bindings/mod.rs")];
  return list("src", /\.rs$/).filter((path) => !others.some((other) => other.test(path)));
}
