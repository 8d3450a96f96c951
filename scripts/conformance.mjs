// Builds the package and runs the official conformance suite against it. `--quick` goes to the build.
import { runSelection, SELECTIONS } from "../tests/conformance/suite.mjs";
import { run } from "./lib/run.mjs";
import { ensureBuildTools, ensureRecentNode } from "./lib/toolchain.mjs";

ensureBuildTools();
ensureRecentNode();
run("node", ["scripts/build.mjs", ...process.argv.slice(2)]);

for (const selection of SELECTIONS) {
  const { passed, problems, log } = runSelection(selection);
  console.log(problems.length > 0 ? [log, ...problems].join("\n") : passed.join("\n"));
  console.log(`${selection.name}: ${passed.length} of ${selection.scenarios} scenarios passed\n`);
  if (problems.length > 0) process.exitCode = 1;
}
