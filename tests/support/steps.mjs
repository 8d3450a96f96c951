// Counts the steps that the package's wasm takes: each call, and each round of a loop. Unlike time, that is the same
// on any machine and under any load. Import it before the package loads its wasm.
import binaryen from "binaryen";

let steps = 0;

const { instantiate } = WebAssembly;
WebAssembly.instantiate = (bytes, imports) => {
  // Node's own HTTP parser is wasm too.
  if (imports.env) return instantiate(bytes, imports);
  const module = binaryen.readBinary(bytes);
  binaryen.setPassArgument("log-execution", "steps");
  module.runPasses(["log-execution"]);
  return instantiate(module.emitBinary(), { ...imports, steps: { log_execution: () => void steps++ } });
};

export async function stepsOf(work) {
  const before = steps;
  await work();
  if (steps === before) throw new Error("No step was counted.");
  return steps - before;
}
