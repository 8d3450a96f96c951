// Makes a wasm module as small as it can be.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import binaryen from "binaryen";
import { read, write } from "./files.mjs";
import { withNamesInOrder } from "./order.mjs";
import { functionsOf, named, withoutPanicReports } from "./panics.mjs";
import { run } from "./run.mjs";

// Zopfli adds these, and they would print its whole source beside any error of the build.
process.removeAllListeners("uncaughtException").removeAllListeners("unhandledRejection");

const PASSES = "--low-memory-unused --flatten --rereloop -Oz -Oz";
const LAST_PASSES = "--low-memory-unused -Oz --reorder-functions-by-name --strip-target-features";

/** Takes wasm-bindgen's output in `folder`. Returns the module, and what `writeGlue` needs. */
export function optimize(folder) {
  const { module, printsPanics } = lessPanicReports(readFileSync(join(folder, "module_bg.wasm")));
  const origins = shortenImports(module);
  const glue = read(join(folder, "module_bg.js")) + read(join(folder, "module.js"));
  const exports = shortenExports(module, glue);

  const optimized = wasmOpt(named(module), join(folder, "named.wasm"), PASSES);
  const bytes = wasmOpt(withNamesInOrder(optimized), join(folder, "ordered.wasm"), LAST_PASSES);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  return {
    bytes,
    imports: imports.map(({ module, name }) => ({ ...origins.get(name), module, field: name })),
    exports,
    printsPanics,
  };
}

function lessPanicReports(bytes) {
  try {
    return { module: withoutPanicReports(bytes), printsPanics: false };
  } catch (error) {
    console.warn(`${error.message} The reports of panics stay in, so the package will be larger.`);
    return { module: binaryen.readBinary(bytes), printsPanics: true };
  }
}

function wasmOpt(bytes, file, passes) {
  write(file, bytes);
  run(process.execPath, [
    "node_modules/binaryen/bin/wasm-opt",
    file,
    "-o",
    `${file}.out`,
    ...passes.split(" "),
  ]);
  return readFileSync(`${file}.out`);
}

export function withoutNames(bytes) {
  binaryen.setDebugInfo(false);
  return binaryen.readBinary(bytes).emitBinary();
}

export const bestGzip = (bytes) => gzipAsync(bytes, { numiterations: 100, blocksplittingmax: 0 });

/** Numbers the imports, so that an array can supply them. Returns where each comes from. */
function shortenImports(module) {
  const origins = new Map();
  const fields = new Map();
  for (const { name, module: from, base, params, results } of functionsOf(module).filter(
    ({ base }) => base,
  )) {
    const field = fields.get(`${from} ${base}`) ?? `${fields.size}`;
    fields.set(`${from} ${base}`, field);
    origins.set(field, { from, name: base });
    module.addFunctionImport(name, "_", field, params, results);
  }
  return origins;
}

/** Returns the new name of each function that `glue` calls, and drops the rest. `memory` stays, for profilers. */
function shortenExports(module, glue) {
  const renamed = new Map();
  const exports = Array.from({ length: module.getNumExports() }, (_, index) =>
    binaryen.getExportInfo(module.getExportByIndex(index)),
  );
  for (const { name, value, kind } of exports) {
    if (!new RegExp(`\\bwasm\\.${name}\\b`).test(glue)) {
      if (name !== "memory") module.removeExport(name);
    } else if (kind === binaryen.ExternalFunction) {
      renamed.set(name, `_${renamed.size.toString(36)}`);
      module.removeExport(name);
      module.addFunctionExport(value, renamed.get(name));
    }
  }
  return renamed;
}
