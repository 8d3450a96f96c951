// Builds the package into pkg/. `--quick` skips wasm-opt and the type declarations.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./lib/run.mjs";
import { ensureBuildTools } from "./lib/toolchain.mjs";
import { compileModule, MODULES } from "./lib/wasm.mjs";

const quick = process.argv.includes("--quick");

ensureBuildTools();
const { bundlePackage } = await import("./lib/bundle.mjs");
const { downloadBytes } = await import("./lib/size.mjs");

for (const name of MODULES) compileModule(name, { quick });
rmSync(join(ROOT, "pkg"), { recursive: true, force: true });
await bundlePackage();
if (!quick) {
  run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "."]);
  for (const entry of ["", "/auth", "/host"]) {
    const bytes = await downloadBytes(`export * from "mcp-wasm-client${entry}";`);
    // stdout is left to `npm pack`, whose callers read the tarball's name from it.
    console.error(`mcp-wasm-client${entry}: ${(bytes / 1000).toFixed(1)} kB gzipped, wasm included`);
  }
}
