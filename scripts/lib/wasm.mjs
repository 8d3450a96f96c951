// Compiles one cargo feature to wasm with its JS glue, in target/modules/<name>. Each has two
// builds: the production one, and one for the `development` export condition, in which a panic is printed.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { linkedCrates } from "./crates.mjs";
import { read, write } from "./files.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { writeGlue } from "./glue.mjs";
import { pack } from "./pack.mjs";
import { output, ROOT, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

export const MODULES = ["client", "uri_template", "auth", "host", "config", "skills", "code"];

const SMALLER_CODE = [
  // Inlining what is hardly longer than its call, and not copying code into branches, each measure smaller.
  "-Cllvm-args=-inline-threshold=15",
  "-Cllvm-args=-enable-pre=false",
  // These two trade a repeated sum for a further local, which in wasm costs more than it saves.
  "-Cllvm-args=-disable-machine-cse",
  "-Cllvm-args=-disable-lsr",
];

export const moduleFolder = (name) => join(ROOT, "target/modules", name);

/** With `quick`, both modules are the development one, with function names for tests and profiles. */
export async function compileModule(name, { quick }) {
  const folder = moduleFolder(name);
  const stampFile = join(folder, "stamp");
  const stamp = `${fingerprint(name)} ${quick}`;
  if (existsSync(stampFile) && read(stampFile) === stamp) return;
  write(stampFile, "");

  const compiled = quick
    ? compileCrate(name, folder, "development")
    : compileCrate(name, folder, "release", SMALLER_CODE.filter(isKnownFlag));
  // Merely loading the optimiser takes a second.
  const optimizer = quick ? undefined : await import("./optimize.mjs");
  const development = unoptimized(optimizer?.withoutNames(compiled) ?? compiled);
  write(join(folder, "development.wasm"), development.bytes);
  writeGlue(folder, "development", development);

  const production = optimizer?.optimize(folder) ?? development;
  write(join(folder, "module.wasm"), production.bytes);
  write(join(folder, "packed.json"), JSON.stringify(await embed(production.bytes, optimizer)));
  writeGlue(folder, "index", production);
  write(stampFile, stamp);
}

/** LLVM's switches are no stable interface. */
function isKnownFlag(flag) {
  const isKnown = output(process.env.RUSTC ?? "rustc", [flag, "--print", "cfg"]) !== undefined;
  if (!isKnown) console.warn(`This compiler does not know ${flag}, so the package will be a little larger.`);
  return isKnown;
}

/** Runs cargo, then wasm-bindgen into `folder`, and returns the module. `crateFlags` are for rustc. */
export function compileCrate(feature, folder, profile, crateFlags = []) {
  const cargo = `rustc --locked --lib --crate-type cdylib --profile ${profile} --no-default-features --features npm,${feature} --target ${WASM_TARGET}`;
  // Cargo would use RUSTFLAGS in place of all other flags, so it is added to them instead.
  const { RUSTFLAGS = "", ...env } = process.env;
  const flags = [...hideMachinePaths(), ...RUSTFLAGS.split(" ").filter(Boolean)];
  const config = `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`;
  run("cargo", [...cargo.split(" "), "--target-dir", "target", "--config", config, "--", ...crateFlags], {
    env,
  });

  const compiled = `target/${WASM_TARGET}/${profile}/mcp_wasm_client.wasm`;
  const bindgen = "--target bundler --out-name module --remove-producers-section";
  run("wasm-bindgen", [compiled, "--out-dir", folder, ...bindgen.split(" ")]);
  return readFileSync(join(folder, "module_bg.wasm"));
}

/** A module as it is embedded: the arguments of `unpack` in pkg-template/wasm. */
async function embed(module, optimizer) {
  const { bytes, bounds } = pack(module, { joins: optimizer ? undefined : 0 });
  const gzipped = await (optimizer?.bestGzip ?? gzipSync)(bytes);
  return [Buffer.from(gzipped).toString("base64"), bounds, module.length];
}

function unoptimized(bytes) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  return {
    bytes,
    imports: imports.map(({ module, name }) => ({ from: module, name, module, field: name })),
    exports: new Map(),
    printsPanics: true,
  };
}

// Rust puts the path of each place that can panic into the module.
function hideMachinePaths() {
  const registries = linkedCrates().map(({ folder }) => dirname(folder));
  const folders = new Set([output("rustc", ["--print", "sysroot"]), ...registries]);
  return [...folders].map((folder) => `--remap-path-prefix=${folder}=`);
}
