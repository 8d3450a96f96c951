// Formatters, linters and the type checker. Needs a build, for the types of the wasm modules.
import { run } from "./lib/run.mjs";
import { ensureBuildTools, WASM_TARGET } from "./lib/toolchain.mjs";

ensureBuildTools();
run("cargo", ["fmt", "--check"]);
for (const target of [[], ["--target", WASM_TARGET]]) {
  run("cargo", ["clippy", "--locked", "--all-targets", ...target, "--", "-D", "warnings"]);
}
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", ["-p", ".", "--noEmit"]);
run("tsc", ["-p", "www"]);
