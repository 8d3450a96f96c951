// The quick loop: the native tests, and on the quick build the JS tests that need no browser or outside program.
import { posix } from "node:path";
import { list, read } from "./lib/files.mjs";
import { run } from "./lib/run.mjs";
import { ensureBuildTools, ensureRecentNode } from "./lib/toolchain.mjs";

/** A test that needs a browser or another program gets it through one of these. */
const GATEWAYS = ["tests/support/browser.mjs", "scripts/lib/toolchain.mjs"];

function needsOnlyNode(test) {
  const reached = new Set([test]);
  for (const file of reached) {
    for (const [, path] of read(file).matchAll(/^(?:import|export|\})[^"\n]*"(\.[^"]+\.mjs)";/gm)) {
      reached.add(posix.join(file, "..", path));
    }
  }
  return !GATEWAYS.some((gateway) => reached.has(gateway));
}

// Packaging is about the release build, and the chaos test and the conformance suite are long runs.
const tests = list("tests", /^(?!tests\/(packaging|chaos|conformance)\/).*\.test\.mjs$/).filter(
  needsOnlyNode,
);

ensureBuildTools();
ensureRecentNode();
run("node", ["scripts/build.mjs", "--quick"]);
run("cargo", ["test", "--locked", "--lib", "--tests"]);
// Most of their time goes on waiting for timers, so more run at once than there are cores.
run("node", ["--test", "--test-concurrency=6", "--test-reporter=dot", ...tests]);
