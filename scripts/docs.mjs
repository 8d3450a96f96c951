// Rewrites docs/api/ from the package's types.
import { write } from "./lib/files.mjs";
import { run } from "./lib/run.mjs";

run(process.execPath, ["scripts/build.mjs", ...process.argv.slice(2)]);
const { referencePages } = await import("./lib/reference.mjs");
for (const [path, text] of referencePages()) write(path, text);
