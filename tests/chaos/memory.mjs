// What this thread holds. Import it before the package loads its wasm.
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");

// The package does not expose its instances. One of them is Node's HTTP parser.
const instances = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const made = await instantiate(...args);
  instances.push(made.instance ?? made);
  return made;
};

/** Finalizers run between turns, and free more. */
export async function collectGarbage() {
  for (let pass = 0; pass < 3; pass++) await sleep(20, gc());
}

export async function measureMemory() {
  await collectGarbage();
  const memories = instances
    .filter(({ exports }) => !exports.llhttp_init)
    .flatMap(({ exports }) => Object.values(exports).filter((value) => value instanceof WebAssembly.Memory));
  const wasm = memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { js: heapUsed + arrayBuffers, wasm };
}
