// The crates that are compiled into the wasm modules.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { ROOT } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

const cargo = (command) =>
  execFileSync("cargo", [...command.split(" "), "--locked", "--all-features"], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 1e8,
  });

export function linkedCrates() {
  const linked = cargo(`tree --target ${WASM_TARGET} --edges normal,no-proc-macro --prefix none`);
  const { packages } = JSON.parse(cargo(`metadata --format-version 1 --filter-platform ${WASM_TARGET}`));
  return packages
    .filter(({ source, name, version }) => source && `\n${linked}`.includes(`\n${name} v${version}`))
    .map(({ name, version, license, manifest_path }) => ({
      name,
      version,
      license,
      folder: dirname(manifest_path),
    }));
}
