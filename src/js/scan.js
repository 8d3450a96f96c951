// Reading a string on the stack of walk.js for the pattern matcher, which decides every move. The moves that
// it has made are replayed here, because a call out of wasm for each character costs several times as much.

/**
 * A row for each state. An entry is `character + 1` above 11 bits for the next state.
 * @typedef {(Int32Array | undefined)[]} Moves
 */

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
  moves[state] ??= new Int32Array(128);
  moves[state][character & 127] = ((character + 1) << 11) | next;
}

/**
 * Follows remembered moves as far as they go. Gives the index reached times 2048, plus the state.
 * @type {(stack: string[], slot: number, index: number, unicode: boolean, moves: Moves, state: number) => number}
 */
export function replay(stack, slot, index, unicode, moves, state) {
  const text = /** @type {string} */ (stack[slot]);
  while (state < moves.length) {
    let character = index < text.length ? text.charCodeAt(index) : 0x110000;
    if (character >= 0xd800) character = codeAt(stack, slot, index, unicode);
    const move = moves[state]?.[character & 127] ?? 0;
    if (move >>> 11 !== character + 1) break;
    state = move & 2047;
    index += character > 0xffff ? 2 : 1;
  }
  return index * 2048 + state;
}
