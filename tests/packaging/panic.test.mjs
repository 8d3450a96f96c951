// The optimiser rewrites every way to panic. A panic must still reject pending calls, and later ones.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT } from "../../scripts/lib/run.mjs";

test("running out of memory rejects calls and leaves none hanging", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["tests/packaging/fixtures/exhaust.mjs"], {
    cwd: ROOT,
  });
  assert.deepEqual(JSON.parse(stdout), ["RuntimeError", "internal", "internal"]);
});
