// Reading a string on the stack of ../walk.js for the pattern matcher, which decides every move. The moves that
// it has made are replayed here, because a call out of wasm for each character costs several times as much.

/**
 * 128 entries for each state, so that ASCII characters never displace each other. An entry is
 * `character + 1` above 11 bits for the next state.
 * @typedef {{ table: Int32Array }} Moves
 */

/** @type {() => Moves} */
export const newMoves = () => ({ table: new Int32Array(1024) });

/** @type {(stack: string[], slot: number, index: number, unicode: boolean) => number} */
export function codeAt(stack, slot, index, unicode) {
  const text = /** @type {string} */ (stack[slot]);
  if (index >= text.length) return 0x110000;
  return unicode ? /** @type {number} */ (text.codePointAt(index)) : text.charCodeAt(index);
}

/** @type {(stack: string[], slot: number, index: number, sticky: RegExp) => boolean} */
export function matchesAt(stack, slot, index, sticky) {
  sticky.lastIndex = index;
  try {
    return sticky.test(/** @type {string} */ (stack[slot]));
  } catch {
    return false;
  }
}

/** @type {(moves: Moves, state: number, character: number, next: number) => void} */
export function remember(moves, state, character, next) {
  if (state << 7 >= moves.table.length) {
    // At most 1,024 states are kept, so the two that end a match always lie past the end.
    const grown = new Int32Array(Math.min(state << 8, 1024 << 7));
    grown.set(moves.table);
    moves.table = grown;
  }
  moves.table[(state << 7) | (character & 127)] = ((character + 1) << 11) | next;
}

/**
 * Follows remembered moves as far as they go. Gives the index reached times 2048, plus the state.
 * @type {(stack: string[], slot: number, index: number, unicode: boolean, moves: Moves, state: number) => number}
 */
export function replay(stack, slot, index, unicode, { table }, state) {
  const text = /** @type {string} */ (stack[slot]);
  while (state << 7 < table.length) {
    let character = index < text.length ? text.charCodeAt(index) : 0x110000;
    if (character >= 0xd800) character = codeAt(stack, slot, index, unicode);
    const move = table[(state << 7) | (character & 127)] ?? 0;
    if (move >>> 11 !== character + 1) break;
    state = move & 2047;
    index += character > 0xffff ? 2 : 1;
  }
  return index * 2048 + state;
}
