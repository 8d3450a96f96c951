// An instance of QuickJS in a memory that cannot grow.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSContext } from "quickjs-emscripten-core";

const MIB = 1024 * 1024;
const PAGE = 64 * 1024;
/** The least memory that the module takes. */
const BASE_BYTES = 16 * MIB;
/** The part of that which the engine does not need. It is taken, so that a script has just what it is allowed. */
const SPARE_BYTES = 10 * MIB;
/** Low enough that the engine mostly notices an overflow before the runtime does, and can say where it was. */
const STACK_BYTES = 160 * 1024;

export async function newContext(
  wasmModule: WebAssembly.Module,
  memoryBytes: number,
  onOutOfMemory: () => void,
): Promise<QuickJSContext> {
  // Pages cost nothing until they are written.
  const pages = Math.ceil((BASE_BYTES + memoryBytes) / PAGE);
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  wasmMemory.grow = () => {
    onOutOfMemory();
    throw new RangeError("The memory cannot grow");
  };
  const emscriptenModule = {
    printErr() {},
    postRun: (module: { _malloc(bytes: number): number }) => module._malloc(SPARE_BYTES),
  };
  const options = { wasmModule, wasmMemory, emscriptenModule: emscriptenModule as object };
  const quickjs = await newQuickJSWASMModuleFromVariant(newVariant(variant, options));
  return quickjs.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext();
}
