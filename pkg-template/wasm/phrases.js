// A wasm module gzips a fifth smaller as a series of phrases: common runs of instructions, with holes for the
// numbers that vary. Each kind of number is gathered in streams of its own. scripts/lib/pack.mjs chooses the
// phrases, and this file only pastes them together again.

/** The module up to its first function, and from the end of its last. */
export const HEAD = 0;
export const TAIL = 1;
/** For each phrase, its length and its items, or 0 and the two phrases that it joins. */
export const PHRASES = 2;
/** Which phrase comes next. The streams after this one fill holes. */
export const SERIES = 3;

/**
 * An item below this is a byte, and this one ends a function. `END_OF_BODY + n` is a hole for a LEB128 number, whose
 * first byte is in stream n and whose other bytes are in stream n + 1.
 */
export const END_OF_BODY = 256;

/**
 * @param {Uint8Array} bytes The streams, end to end.
 * @param {number[]} bounds Where each stream starts, and where the last one ends.
 * @param {number} length The module's.
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function expand(bytes, bounds, length) {
  const cursors = [...bounds];
  /** @type {(stream: number) => number} */
  const nextByte = (stream) => {
    const cursor = cursors[stream] ?? 0;
    cursors[stream] = cursor + 1;
    return bytes[cursor] ?? 0;
  };
  /** @type {(stream: number) => number} */
  const nextCount = (stream) => {
    const byte = nextByte(stream);
    return byte === 255 ? byte + nextCount(stream) : byte;
  };
  /** @type {(stream: number) => boolean} */
  const hasMore = (stream) => (cursors[stream] ?? 0) < (bounds[stream + 1] ?? 0);

  /** @type {(() => number[])[]} */
  const spellings = [];
  while (hasMore(PHRASES)) {
    const length = nextCount(PHRASES);
    const parts = Array.from({ length: length || 2 }, () => nextCount(PHRASES));
    spellings.push(() => (length ? parts : parts.flatMap((phrase) => spellings[phrase]?.() ?? [])));
  }
  const phrases = spellings.map((spell) => spell());

  const module = new Uint8Array(length);
  module.set(bytes.subarray(0, bounds[TAIL]));
  let body = bounds[TAIL] ?? 0;
  let at = body;
  while (hasMore(SERIES)) {
    const phrase = phrases[nextCount(SERIES)] ?? [];
    // An iterator would be slow, since most of this runs before the engine has optimised it.
    for (let index = 0; index < phrase.length; index++) {
      const item = phrase[index] ?? 0;
      if (item < END_OF_BODY) module[at++] = item;
      else if (item === END_OF_BODY) body = at = prependSize(module, body, at);
      else {
        module[at++] = nextByte(item - END_OF_BODY);
        while ((module[at - 1] ?? 0) > 127) module[at++] = nextByte(item - END_OF_BODY + 1);
      }
    }
  }
  module.set(bytes.subarray(bounds[TAIL], bounds[PHRASES]), at);
  return module;
}

/**
 * Puts a function's size before it, as LEB128, and returns where the function then ends.
 * @type {(module: Uint8Array, start: number, end: number) => number}
 */
function prependSize(module, start, end) {
  const size = [];
  for (let rest = end - start; rest > 0; rest >>= 7) size.push(rest > 127 ? rest | 128 : rest);
  module.copyWithin(start + size.length, start, end).set(size, start);
  return end + size.length;
}
