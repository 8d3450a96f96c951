// A panic rejects pending calls, and later ones. The development build also says what and where it was.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { write } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { ensureBuildTools } from "../../scripts/lib/toolchain.mjs";

ensureBuildTools();
const { functionsOf, withoutPanicReports } = await import("../../scripts/lib/panics.mjs");
const { optimize } = await import("../../scripts/lib/optimize.mjs");
const { compileCrate } = await import("../../scripts/lib/wasm.mjs");
const { default: binaryen } = await import("binaryen");

async function exhaustMemory(...flags) {
  const script = [...flags, "tests/packaging/fixtures/exhaust.mjs"];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, script, { cwd: ROOT });
  assert.deepEqual(JSON.parse(stdout), ["RuntimeError", "internal", "internal"]);
  return stderr;
}

test("running out of memory rejects calls and leaves none hanging", () => exhaustMemory());

test("under the development condition, a panic prints its message and place", async () =>
  assert.match(
    await exhaustMemory("--conditions=development"),
    /panicked at src\/bindings\/heap\.rs:\d+:\d+:\nout of memory/,
  ));

test("the build takes the reports out under v0 mangling, and leaves them in if it cannot find them", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mcp-wasm-client-v0-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const compiled = compileCrate("uri_template", folder, "release", ["-Csymbol-mangling-version=v0"]);
  const names = (module) =>
    functionsOf(module)
      .map(({ name }) => name)
      .join();
  assert.match(compiled.toString("latin1"), /mcp_wasm_client\[[\da-f]+\]::/, "the names are not v0's");
  assert.match(names(binaryen.readBinary(compiled)), /console_error_panic_hook/);
  assert.doesNotMatch(names(withoutPanicReports(compiled)), /console_error_panic_hook|::fmt::/);

  // Each rename keeps its length, so that the module stays valid.
  for (const name of ["stopAfterPanic", "report_panic", "PanicPayload", "::fmt::"]) {
    const renamed = Buffer.from(compiled.toString("latin1").replaceAll(name, name.toUpperCase()), "latin1");
    assert.throws(() => withoutPanicReports(renamed), /does not fit/, name);
  }
  const nameless = binaryen.readBinary(compiled);
  binaryen.setDebugInfo(false);
  assert.throws(() => withoutPanicReports(nameless.emitBinary()), /does not fit/);

  const warn = t.mock.method(console, "warn", () => {});
  write(join(folder, "module_bg.wasm"), nameless.emitBinary());
  const { bytes, exports, printsPanics } = optimize(folder);
  assert.match(warn.mock.calls[0].arguments[0], /does not fit.* will be larger/);
  assert.ok(printsPanics && exports.has("printPanics") && WebAssembly.validate(bytes));
});
