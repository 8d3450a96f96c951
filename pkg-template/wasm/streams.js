// A wasm module gzips a seventh smaller once each kind of byte is gathered in a stream of its own. The build
// splits a module and the loader joins it, by the same walk, so an opcode that it misreads costs only size.

const OPCODES = 0;
const HEADERS = 1;
const BINARY = 2;
const TEXT = 3;
/** From here on are loads and stores, whose offset comes after an alignment that stays with the opcode. */
const OFFSETS = 9;
const STREAMS = 11;

const SIMD = 0xfd;

/** The stream for the number that follows each opcode, or 0 if it is not moved. */
const operandStreams = () =>
  new Uint8Array(256)
    .fill(4, 0x0c, 0x0e) // br, br_if
    .fill(5, 0x20, 0x21) // local.get
    .fill(6, 0x21, 0x23) // local.set, local.tee
    .fill(7, 0x41, 0x42) // i32.const
    .fill(8, 0x42, 0x43) // i64.const
    .fill(OFFSETS, 0x28, 0x3f)
    .fill(OFFSETS, SIMD, SIMD + 1) // nearly always a load or a store, after a second opcode byte
    .fill(OFFSETS + 1, 0x2d, 0x2e) // i32.load8_u
    .fill(OFFSETS + 1, 0x3a, 0x3b); // i32.store8

const CODE_SECTION = 10;

/**
 * Visits each byte of a module in order.
 * @param {number} length
 * @param {(stream: number, at: number) => number} move Moves the byte at `at` to or from `stream`, and returns it.
 */
function walk(length, move) {
  const operands = operandStreams();
  let at = 0;
  /** @type {(stream: number) => number} */
  const number = (stream) => {
    const byte = move(stream, at++);
    return byte < 0x80 ? byte : byte - 0x80 + number(stream) * 0x80;
  };
  /** @type {(end: number) => void} */
  const data = (end) => {
    for (let letters = 0; at < end; ) {
      const byte = move(letters > 1 ? TEXT : BINARY, at++);
      letters = byte >= 0x20 && byte < 0x7f ? letters + 1 : 0;
    }
  };
  const body = () => {
    const end = number(HEADERS) + at;
    for (let locals = 2 * number(HEADERS); locals > 0; locals--) number(HEADERS);
    while (at < end) {
      const opcode = move(OPCODES, at++);
      const stream = operands[opcode];
      if (!stream) continue;
      if (opcode === SIMD && at < end - 1) move(OPCODES, at++);
      if (stream >= OFFSETS) move(OPCODES, at++);
      while (at < end && move(stream, at++) & 0x80);
    }
  };

  // After an 8-byte header, each section is an id, a size and its contents.
  for (data(8); at < length; ) {
    const id = move(HEADERS, at++);
    const end = number(HEADERS) + at;
    if (id !== CODE_SECTION) data(end);
    else for (let functions = number(HEADERS); functions > 0; functions--) body();
  }
}

/**
 * @param {Uint8Array} module
 * @returns {{ bytes: Uint8Array, starts: number[] }} The streams end to end, and where each one starts.
 */
export function split(module) {
  const streams = Array.from({ length: STREAMS }, () => /** @type {number[]} */ ([]));
  walk(module.length, (stream, at) => {
    const byte = module[at] ?? 0;
    streams[stream]?.push(byte);
    return byte;
  });
  const starts = streams.map((_, index) => streams.slice(0, index).flat().length);
  return { bytes: Uint8Array.from(streams.flat()), starts };
}

/**
 * Undoes {@link split}.
 * @param {Uint8Array} bytes
 * @param {number[]} starts
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function join(bytes, starts) {
  const module = new Uint8Array(bytes.length);
  const cursors = [...starts];
  walk(bytes.length, (stream, at) => {
    const cursor = cursors[stream] ?? 0;
    const byte = bytes[cursor] ?? 0;
    cursors[stream] = cursor + 1;
    module[at] = byte;
    return byte;
  });
  return module;
}
