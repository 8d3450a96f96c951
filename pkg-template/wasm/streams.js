// Wasm code gzips an eighth smaller once each kind of operand is gathered in a stream of its own. The build
// splits a module and the loader joins it. Any bytes survive the trip, whether or not they are instructions.

const STREAMS = 8;

/**
 * The stream for the number that follows each opcode, or 0 to leave it among the opcodes.
 * @returns {Uint8Array}
 */
function streamTable() {
  return new Uint8Array(256)
    .fill(1, 0x0c, 0x0e) // br, br_if
    .fill(2, 0x20, 0x21) // local.get
    .fill(3, 0x21, 0x23) // local.set, local.tee
    .fill(4, 0x41, 0x42) // i32.const
    .fill(5, 0x42, 0x43) // i64.const
    .fill(FIRST_MEMORY_STREAM, 0x28, 0x3f) // loads and stores
    .fill(7, 0x2d, 0x2e) // i32.load8_u
    .fill(7, 0x3a, 0x3b); // i32.store8
}

/** A load or a store has its alignment before its number, and that stays with the opcode. */
const FIRST_MEMORY_STREAM = 6;

/**
 * Splits the first `end` bytes of `module`, and leaves the rest as they are.
 * @param {Uint8Array} module
 * @param {number} end
 * @returns {{ bytes: Uint8Array, starts: number[] }} `starts` has where each stream begins, and then the rest.
 */
export function split(module, end) {
  const table = streamTable();
  const streams = Array.from({ length: STREAMS }, () => /** @type {number[]} */ ([]));
  let read = 0;
  const move = (/** @type {number} */ stream) => {
    const byte = module[read++] ?? 0;
    streams[stream]?.push(byte);
    return byte;
  };
  while (read < end) {
    const stream = table[move(0)];
    if (!stream) continue;
    if (stream >= FIRST_MEMORY_STREAM) move(0);
    while (move(stream) & 0x80);
  }
  const starts = [0];
  for (const stream of streams) starts.push((starts.at(-1) ?? 0) + stream.length);
  return { bytes: Uint8Array.from([...streams.flat(), ...module.subarray(read)]), starts };
}

/**
 * Undoes {@link split}.
 * @param {Uint8Array} bytes
 * @param {number[]} starts
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function join(bytes, starts) {
  const table = streamTable();
  const cursors = [...starts];
  const [, opcodesEnd = 0] = starts;
  // The copy already ends with the part that was not split.
  const module = bytes.slice();
  for (let read = 0, written = 0; read < opcodesEnd; ) {
    const opcode = bytes[read++] ?? 0;
    module[written++] = opcode;
    const stream = table[opcode];
    if (!stream) continue;
    if (stream >= FIRST_MEMORY_STREAM) module[written++] = bytes[read++] ?? 0;
    let cursor = cursors[stream] ?? 0;
    let byte;
    do {
      byte = bytes[cursor++] ?? 0;
      module[written++] = byte;
    } while (byte & 0x80);
    cursors[stream] = cursor;
  }
  return module;
}
