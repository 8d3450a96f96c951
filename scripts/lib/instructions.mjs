// Cuts a wasm module into instructions, for pack.mjs. Every byte ends up in some piece, so an opcode that is
// misread here costs only size.

const CODE_SECTION = 10;
const BR_TABLE = 0x0e;
const LOCAL_GET = 0x20;
const [FIRST_LOAD, LAST_LOAD] = [0x28, 0x35];
const I32_CONST = 0x41;
const [I32_ADD, I32_SUB] = [0x6a, 0x6b];
const [MISC, SIMD] = [0xfc, 0xfd];

const from = (first, last, shape) =>
  Array.from({ length: last - first + 1 }, (_, index) => [first + index, shape]);

/** What follows an opcode: how many bytes that seldom vary, then the kind of the number that does. */
const SHAPES = new Map([
  ...from(0x02, 0x04, [1]), // block, loop, if
  ...from(0x0c, 0x0d, [0, "label"]),
  [0x10, [0, "function"]],
  [0x11, [2]], // call_indirect
  [0x1c, [2]], // select with a type
  [LOCAL_GET, [0, "local read"]],
  ...from(0x21, 0x22, [0, "local"]),
  ...from(0x23, 0x26, [1]), // globals and tables
  ...from(0x28, 0x3e, [1, "offset"]), // loads and stores, with their alignment
  [0x2d, [1, "byte offset"]],
  [0x3a, [1, "byte offset"]],
  ...from(0x3f, 0x40, [1]), // memory.size, memory.grow
  [I32_CONST, [0, "constant"]],
  [0x42, [0, "long constant"]],
  [0x43, [4]], // f32.const
  [0x44, [8]], // f64.const
  [0xd0, [1]], // ref.null
]);

/** The same by the second byte of an opcode, which is counted in. */
const PREFIXED_SHAPES = {
  [MISC]: new Map([[10, [3]], ...from(11, 17, [2])]),
  [SIMD]: new Map([
    ...from(0, 11, [2, "offset"]),
    ...from(12, 13, [17]),
    ...from(21, 34, [2]),
    ...from(92, 93, [2, "offset"]),
  ]),
};

class Reader {
  constructor(bytes, at = 0) {
    Object.assign(this, { bytes, at });
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  peek() {
    return this.bytes[this.at];
  }

  take(count) {
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }

  /** The bytes of one LEB128 number. */
  number() {
    let count = 1;
    while (this.bytes[this.at + count - 1] > 127) count++;
    return this.take(count);
  }

  value() {
    return decode(this.number());
  }
}

const decode = (number) => number.reduceRight((sum, byte) => sum * 128 + (byte & 127), 0);

/**
 * Gives the bytes before and after the functions, and each function without its size as a list of pieces.
 * A piece is `{ fixed, kind, number }`: some bytes, and perhaps the bytes of a number of that kind.
 */
export function cutModule(module) {
  // After an 8-byte header, each section is an id, a size and its contents.
  const reader = new Reader(module, 8);
  while (!reader.isDone && reader.take(1)[0] !== CODE_SECTION) reader.take(reader.value());
  reader.number();
  const count = reader.value();
  const head = module.subarray(0, reader.at);
  const functions = Array.from({ length: count }, () => cutBody(new Reader(reader.take(reader.value()))));
  return { head, functions, tail: module.subarray(reader.at) };
}

function cutBody(reader) {
  const groups = reader.number();
  const pieces = [{ fixed: groups }];
  for (let left = decode(groups); left > 0; left--) {
    pieces.push({ fixed: [], kind: "locals", number: reader.number() }, { fixed: reader.take(1) });
  }
  while (!reader.isDone) {
    const [opcode] = reader.take(1);
    const shape = PREFIXED_SHAPES[opcode]
      ? (PREFIXED_SHAPES[opcode].get(reader.peek()) ?? [1])
      : SHAPES.get(opcode);
    const [fixedLength, kind] = shape ?? [0];
    const piece = { fixed: [opcode, ...reader.take(fixedLength)] };
    if (kind && !reader.isDone) Object.assign(piece, { kind, number: reader.number() });
    pieces.push(piece);
    if (opcode === BR_TABLE && !reader.isDone) cutTargets(reader, pieces);
  }
  pieces.forEach((piece, index) => {
    if (piece.kind === "constant") piece.kind = constantKind(piece, pieces[index - 1], pieces[index + 1]);
  });
  pieces.forEach((piece, index) => {
    if (piece.kind === "local read") piece.kind = localKind(pieces[index + 1]);
  });
  return pieces;
}

// What comes next says what a number is for, and numbers with one purpose resemble each other.
function constantKind({ number }, previous, next) {
  if (number.length > 2) return "address";
  if ([I32_ADD, I32_SUB].includes(next?.fixed[0])) return "addend";
  return previous.kind === "address" ? "string length" : "constant";
}

function localKind(next) {
  const opcode = next?.fixed[0];
  if ((opcode >= FIRST_LOAD && opcode <= LAST_LOAD) || next?.kind === "addend") return "pointer";
  return opcode === LOCAL_GET || opcode === I32_CONST ? "first operand" : "local";
}

function cutTargets(reader, pieces) {
  const count = reader.number();
  pieces.push({ fixed: [], kind: "table label", number: count });
  for (let left = decode(count); left >= 0 && !reader.isDone; left--) {
    pieces.push({ fixed: [], kind: "table label", number: reader.number() });
  }
}
