// The split into streams, which the embedded modules go through, loses nothing.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { join, split } from "../../pkg-template/wasm/streams.js";
import { MODULES } from "../../scripts/lib/wasm.mjs";

function roundTrip(original) {
  const { bytes, starts } = split(original);
  assert.notDeepEqual(bytes, original);
  assert.deepEqual(join(bytes, starts), original);
}

test("each module is rearranged, and comes back the same", () => {
  for (const name of MODULES) {
    roundTrip(new Uint8Array(readFileSync(new URL(`../../pkg/wasm/${name}.wasm`, import.meta.url))));
  }
});

test("so is a module whose instructions are random bytes", () => {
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
