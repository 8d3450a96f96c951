// The split into streams, which the embedded modules go through, loses nothing.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { join, split } from "../../pkg-template/wasm/streams.js";
import { ROOT } from "../../scripts/lib/run.mjs";

function roundTrip(original, end) {
  const { bytes, starts } = split(original, end);
  assert.deepEqual(join(bytes, starts), original);
  return bytes;
}

test("the client's module is rearranged, and comes back the same", () => {
  const module = new Uint8Array(readFileSync(joinPath(ROOT, "pkg/wasm/client.wasm")));
  assert.notDeepEqual(roundTrip(module, module.length - 100), module);
});

test("so do random bytes, wherever the split ends", () => {
  for (let seed = 0; seed < 500; seed++) {
    const random = createHash("shake128", { outputLength: 300 }).update(`${seed}`).digest();
    // Zeros end a number that starts just before the end, as a module's later sections do.
    roundTrip(Uint8Array.from([...random, 0, 0]), seed % 301);
  }
});
