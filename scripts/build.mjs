// Builds the package into pkg/. `--quick` leaves out the optimiser and the licence notices.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./lib/run.mjs";
import { ensureBuildTools } from "./lib/toolchain.mjs";

const quick = process.argv.includes("--quick");

ensureBuildTools();
// These need the npm packages that the line above installs.
const { compileModule, MODULES } = await import("./lib/wasm.mjs");
const { bundlePackage } = await import("./lib/bundle.mjs");
const { writeDeclarations } = await import("./lib/declarations.mjs");
const { writeNotices } = await import("./lib/notices.mjs");
const { DOWNLOADS, describeDownload } = await import("./lib/size.mjs");

for (const name of MODULES) await compileModule(name, { quick });
rmSync(join(ROOT, "pkg"), { recursive: true, force: true });
const bundledFiles = await bundlePackage();
writeDeclarations();
if (!quick) {
  writeNotices(bundledFiles);
  for (const { name, source } of DOWNLOADS) {
    // stdout is left to `npm pack`, whose callers read the tarball's name from it.
    console.error(`${name}: ${await describeDownload(source)}`);
  }
}
