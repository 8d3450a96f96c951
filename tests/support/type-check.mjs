// Type-checks files against the built package, as an app's compiler would.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/run.mjs";

const STRICT =
  "--ignoreConfig --noEmit --strict --skipLibCheck --target es2022 --module preserve --types node";

/** The compiler's complaints, which are "" when there are none. */
export function typeErrors(files, ...options) {
  const command = [join(ROOT, "node_modules/typescript/bin/tsc"), ...STRICT.split(" "), ...options, ...files];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? "" : `${stdout}${stderr}` || "The compiler did not run.";
}
