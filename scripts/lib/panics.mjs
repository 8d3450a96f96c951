// Takes the reporting of panics out of a module, which stable Rust cannot do. The hook in src/bindings ignores
// the message and the location, yet they and the code to format them would be in every download.
import binaryen from "binaryen";

const HANDLER = /^mcp_wasm_client::bindings::promise::reject_all_promises\b/;
const MAY_PANIC = /^<?(core|alloc|std)\b.*(panic|fail|overflow|handle_|oom)/;
const PANIC_PAYLOAD = /as core\S*::panic::PanicPayload>|panicking::panic_handler/;
const FORMATTING = /(core|alloc)\S*::fmt::|alloc\S*::string::\w*ToString/;
const FORMATTING_TRAIT = / as core\S*::fmt::|^core\S*::fmt::Write::/;

// Messages of the standard library and other crates that nothing but a panic reads.
const MESSAGES = [
  "Attempted to initialize thread-local while it is being dropped",
  "LazyCell instance has previously been poisoned",
  "RefCell already borrowed",
  "RefCell already mutably borrowed",
  "Tried to shrink to a larger capacity",
  "`Ready` polled after completion",
  "`async fn` resumed after completion",
  "assertion failed: (*next).value.is_some()",
  "assertion failed: (*tail).value.is_none()",
  "called `Option::unwrap()` on a `None` value",
  "cannot clone `Sender` -- too many outstanding senders",
  "cannot modify the panic hook from a panicking thread",
  "internal error: entered unreachable code: JsValue passed is not an Error type -- this is a bug",
  "internal error: entered unreachable code",
];

export function functionsOf(module) {
  return Array.from({ length: module.getNumFunctions() }, (_, index) => {
    const reference = module.getFunctionByIndex(index);
    const info = binaryen.getFunctionInfo(reference);
    const rustName = info.name.replace(/\\(\w\w)/g, (_, hex) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    return { ...info, reference, rustName };
  });
}

/** Returns a module in which a panic rejects every pending call and traps, as before, and does no more. */
export function withoutPanicReports(bytes) {
  const module = binaryen.readBinary(withoutMessages(withoutLocations(bytes)));
  const functions = functionsOf(module);
  const handler = functions.find(({ rustName }) => HANDLER.test(rustName));
  if (!handler) return binaryen.readBinary(bytes);

  for (const { rustName, body, reference } of functions) {
    if (!MAY_PANIC.test(rustName) || !neverReturns(body)) continue;
    const replacement = module.block(null, [
      module.call(handler.name, [], binaryen.none),
      module.unreachable(),
    ]);
    binaryen.Function.setBody(reference, replacement);
  }
  dropFromTable(module, PANIC_PAYLOAD);

  // Only formatting code calls a formatting trait through the table. If none is left without them, none needs them.
  const trial = binaryen.readBinary(named(module));
  dropFromTable(trial, FORMATTING_TRAIT);
  return functionsOf(trial).some(({ rustName }) => FORMATTING.test(rustName)) ? module : trial;
}

/** The module's bytes, with the names of its functions. */
export function named(module) {
  binaryen.setDebugInfo(true);
  return module.emitBinary();
}

const neverReturns = (body) =>
  binaryen.getExpressionType(body) === binaryen.unreachable && !/\(return/.test(binaryen.emitText(body));

// A function in the table counts as used, even when the last pointer to it has gone.
function dropFromTable(module, pattern) {
  const dropped = functionsOf(module).filter(({ rustName }) => pattern.test(rustName));
  const trap = `dropped-${pattern.source.length}`;
  module.addFunction(trap, binaryen.none, binaryen.none, [], module.unreachable());
  const { name, table, offset, data } = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
  const entries = data.map((entry) => (dropped.some(({ name }) => name === entry) ? trap : entry));
  module.removeElementSegment(name);
  module.addActiveElementSegment(table, name, entries, offset);
  module.runPasses(["dce", "remove-unused-module-elements"]);
}

// A `Location` is four words: the address and length of a path that ends in ".rs\0", a line and a column.
function withoutLocations(bytes) {
  const module = binaryen.readBinary(bytes);
  const segment = module.getDataSegmentInfo(module.getDataSegmentByIndex(0));
  const constants = Buffer.from(segment.data);
  const result = Buffer.from(bytes);
  const start = result.indexOf(constants);
  for (let at = 0; at + 16 <= constants.length; at += 4) {
    const path = constants.readUInt32LE(at) - segment.offset;
    const end = path + constants.readUInt32LE(at + 4) + 1;
    if (path < 0 || !/^[\w./\\+-]+\.rs\0$/.test(constants.toString("latin1", path, end))) continue;
    result.fill(0, start + path, start + end).fill(0, start + at, start + at + 16);
  }
  return result;
}

function withoutMessages(bytes) {
  for (const message of MESSAGES) {
    const start = bytes.indexOf(message);
    if (start >= 0) bytes.fill(0, start, start + message.length);
  }
  return bytes;
}
