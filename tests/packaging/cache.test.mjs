// A module is built again when what it is made with changes.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fingerprint } from "../../scripts/lib/fingerprint.mjs";

function fingerprintWith(settings) {
  const { env } = process;
  process.env = { ...env, ...settings };
  try {
    return fingerprint("client");
  } finally {
    process.env = env;
  }
}

test("the compiler's version and flags are part of a module's fingerprint", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mcp-wasm-client-rustc-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const RUSTC = join(folder, "rustc");
  const under = (version, RUSTFLAGS = "") => {
    writeFileSync(RUSTC, `#!/bin/sh\necho "rustc ${version}"\n`, { mode: 0o755 });
    return fingerprintWith({ RUSTC, RUSTFLAGS });
  };
  assert.equal(under("1.95.0"), under("1.95.0"));
  assert.notEqual(under("1.95.0"), under("1.96.0"));
  assert.notEqual(under("1.95.0"), under("1.95.0", "-Csymbol-mangling-version=v0"));
});
