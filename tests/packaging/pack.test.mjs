// Packing, which the embedded modules go through, loses nothing.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { expand } from "../../pkg-template/wasm/phrases.js";
import { pack } from "../../scripts/lib/pack.mjs";
import { MODULES } from "../../scripts/lib/wasm.mjs";

function roundTrip(original) {
  const { bytes, bounds } = pack(original, { joins: 10 });
  assert.deepEqual(expand(bytes, bounds, original.length), original);
  return bytes;
}

test("each module comes back the same, and they gzip smaller", () => {
  const modules = MODULES.map(
    (name) => new Uint8Array(readFileSync(new URL(`../../pkg/wasm/${name}.wasm`, import.meta.url))),
  );
  const gzipped = (files) => files.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  assert.ok(gzipped(modules.map(roundTrip)) < 0.9 * gzipped(modules));
});

test("a module whose instructions are random bytes comes back the same", () => {
  const random = (seed) =>
    createHash("shake128", { outputLength: seed % 50 })
      .update(`${seed}`)
      .digest();
  const sized = (...bytes) => [bytes.length, ...bytes];
  const [NO_LOCALS, END, CODE, DATA] = [0, 0x0b, 10, 11];
  for (let seed = 0; seed < 2000; seed += 3) {
    const bodies = [seed, seed + 1].flatMap((each) => sized(NO_LOCALS, ...random(each), END));
    const sections = [CODE, ...sized(2, ...bodies), DATA, ...sized(...random(seed + 2))];
    roundTrip(Uint8Array.from([...Buffer.from("\0asm\x01\0\0\0"), ...sections]));
  }
});
