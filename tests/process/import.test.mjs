// Jest's jsdom lacks much of the web's platform, and a test that only renders a component still imports the package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { read } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";

const ENTRY_POINTS = [...new Set(read("package.json").match(/\.\/pkg\/commonjs\/\w+\.js/g))];

/** Runs `source` with no globals but the language's own and those named. */
function runBare(source, globals = []) {
  const script = `
    const { console, process } = globalThis;
    const kept = [...require("node:vm").runInNewContext("Object.getOwnPropertyNames(this)"), "process", ...${JSON.stringify(globals)}];
    for (const name of Object.getOwnPropertyNames(globalThis)) if (!kept.includes(name)) delete globalThis[name];
    ${source}`;
  return execFileSync(process.execPath, ["-"], { cwd: ROOT, input: `(require => { ${script} })(require)` })
    .toString()
    .trim();
}

test("importing touches no global of the web's platform", () => {
  assert.ok(ENTRY_POINTS.length > 5);
  assert.equal(runBare(`${JSON.stringify(ENTRY_POINTS)}.forEach(require); console.log("loaded");`), "loaded");
});

test("the first call names the global that is missing", () => {
  const source = `require("./pkg/commonjs/index.js").validate({}, 1).catch((e) => console.log(e.kind, e.message));`;
  assert.match(runBare(source, ["atob", "DecompressionStream"]), /^unsupported .*TextDecoder/);
});
