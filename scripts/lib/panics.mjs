// Takes the reporting of panics out of a module, which stable Rust cannot do: the code that formats their
// messages would be in every download. Only functions are changed, never data, and a step that does not find
// what it expects throws, so that the build can go on without it.
import binaryen from "binaryen";

/** The exports of src/bindings/panic.rs. */
const STOP = "stopAfterPanic";
const PRINT = "printPanics";

const MAY_PANIC = /^<?(core|alloc|std)::.*(panic|fail|overflow|handle_|oom)/;
const HOOK = /^mcp_wasm_client::bindings::panic::report_panic\b/;
const PANIC_PAYLOAD = / as core::panic::PanicPayload>/;
const REPORTING = /^console_error_panic_hook::|^std::panicking::\w*panic_with_hook/;
const FORMATTING = /(core|alloc)::fmt::|alloc::string::\w*ToString/;
const FORMATTING_TRAIT = / as core::fmt::|^core::fmt::Write::/;

export function functionsOf(module) {
  return Array.from({ length: module.getNumFunctions() }, (_, index) => {
    const reference = module.getFunctionByIndex(index);
    const info = binaryen.getFunctionInfo(reference);
    return { ...info, reference, rustName: rustName(info.name) };
  });
}

// Binaryen escapes a name's punctuation, and v0 mangling puts a hash in brackets after each crate.
const rustName = (name) =>
  name
    .replace(/\\(\w\w)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/(?<=\w)\[[\da-f]+\]/g, "");

/** Returns a module in which a panic rejects every pending call and traps, and does no more. */
export function withoutPanicReports(bytes) {
  const module = binaryen.readBinary(bytes);
  const stop = takeExport(module, STOP);
  takeExport(module, PRINT);
  for (const pattern of [MAY_PANIC, HOOK, PANIC_PAYLOAD, REPORTING, FORMATTING, FORMATTING_TRAIT]) {
    if (matching(module, pattern).length === 0) throw mismatch(`no function's name matches ${pattern}`);
  }

  const panics = matching(module, MAY_PANIC).filter(({ body }) => neverReturns(body));
  for (const { reference } of [...panics, ...matching(module, HOOK)]) {
    const replacement = module.block(null, [module.call(stop, [], binaryen.none), module.unreachable()]);
    binaryen.Function.setBody(reference, replacement);
  }
  dropFromTable(module, matching(module, PANIC_PAYLOAD));
  const [left] = matching(module, REPORTING);
  if (left) throw mismatch(`${left.rustName} is still called`);

  // Only formatting code calls a formatting trait through the table. If none is left without them, none needs them.
  const trial = binaryen.readBinary(named(module));
  dropFromTable(trial, matching(trial, FORMATTING_TRAIT));
  return matching(trial, FORMATTING).length > 0 ? module : trial;
}

/** The module's bytes, with the names of its functions. */
export function named(module) {
  binaryen.setDebugInfo(true);
  return module.emitBinary();
}

const mismatch = (detail) =>
  new Error(`scripts/lib/panics.mjs does not fit this compiler's output: ${detail}.`);

/** Removes an export and returns the name of its function. */
function takeExport(module, name) {
  const reference = module.getExport(name);
  if (!reference) throw mismatch(`the module does not export ${name}`);
  const { value } = binaryen.getExportInfo(reference);
  module.removeExport(name);
  return value;
}

const matching = (module, pattern) => functionsOf(module).filter(({ rustName }) => pattern.test(rustName));

const neverReturns = (body) =>
  binaryen.getExpressionType(body) === binaryen.unreachable && !/\(return/.test(binaryen.emitText(body));

// A function in the table counts as used, even when the last pointer to it has gone.
function dropFromTable(module, functions) {
  if (functions.length === 0) return;
  const trap = "dropped";
  if (!module.getFunction(trap))
    module.addFunction(trap, binaryen.none, binaryen.none, [], module.unreachable());
  const dropped = new Set(functions.map(({ name }) => name));
  const { name, table, offset, data } = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
  const entries = data.map((entry) => (dropped.has(entry) ? trap : entry));
  module.removeElementSegment(name);
  module.addActiveElementSegment(table, name, entries, offset);
  module.runPasses(["dce", "remove-unused-module-elements"]);
}
