// Formatters, linters and the type checker. Needs a build, for the types of the wasm modules.
import { run } from "./lib/run.mjs";
import { ensureBuildTools, WASM_TARGET } from "./lib/toolchain.mjs";

ensureBuildTools();
run("cargo", ["fmt", "--all", "--check"]);
for (const target of [[], ["--target", WASM_TARGET]]) {
  run("cargo", ["clippy", "--locked", "--all-targets", ...target, "--", "-D", "warnings"]);
  // The example gets the default features alone, as any app does.
  run("cargo", ["clippy", "--locked", "--package", "rust-app", ...target, "--", "-D", "warnings"]);
}
run("cargo", ["doc", "--locked", "--no-deps"], { env: { ...process.env, RUSTDOCFLAGS: "-D warnings" } });
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", ["-p", ".", "--noEmit"]);
run("tsc", ["-p", "www"]);
