// Makes a wasm module as small as it can be.
import { readFileSync } from "node:fs";
import { gzipAsync } from "@gfx/zopfli";
import { run } from "./run.mjs";

export async function optimize(input, output) {
  run(process.execPath, ["node_modules/binaryen/bin/wasm-opt", input, "-o", output, "-Oz", "--strip-debug"]);
  return gzipAsync(readFileSync(output), { numiterations: 15 });
}
