// The schema checker's view of a value. The members of every open array and object lie on one stack, each
// followed by its key, so wasm names a value by its slot and gets only numbers back.

import { digitsOf, plainOf } from "../js/exact_numbers.js";
import { canonicalJson } from "../js/payload.js";

/** @typedef {Record<string, unknown>} Fields */
/** @typedef {{ keys: string[], positions: Map<unknown, number>, settled: number[], settledOfItems: number[] }} Names */
/** @typedef {{ plain: Set<unknown>, nested: Set<string> }} Choices */

/**
 * One bit for each kind, as in `kind.rs`.
 * @type {(value: unknown) => number}
 */
function kindOf(value) {
  if (typeof value === "string") return 16;
  if (typeof value === "number") return Number.isInteger(value) ? 4 : Number.isFinite(value) ? 8 : 128;
  if (typeof value === "boolean") return 2;
  if (typeof value !== "object") return 128;
  try {
    return value === null ? 1 : Array.isArray(value) ? 32 : 64;
  } catch {
    return 128;
  }
}

/** @type {(value: unknown) => number} */
export const kindOfKeyword = (value) => kindOf(plainOf(value));

/**
 * A value's kind is asked before anything else, so this is where an exact number is replaced by a double.
 * @type {(stack: unknown[], slot: number) => number}
 */
export function kindAt(stack, slot) {
  const kind = kindOf(stack[slot]);
  const raw = kind === 64 && digitsOf(stack[slot]);
  if (!raw) return kind;
  stack[slot] = JSON.parse(raw);
  return kindOf(stack[slot]);
}

/**
 * Lays out the members from `top` on and returns where they end, or 0 if they cannot be read.
 * @type {(stack: Fields[], slot: number, top: number) => number}
 */
export function openAt(stack, slot, top) {
  const holder = stack[slot];
  const slots = /** @type {unknown[]} */ (stack);
  try {
    if (Array.isArray(holder)) {
      if (holder.length > 2 ** 24) return 0;
      for (let index = 0; index < holder.length; index++) {
        slots[top++] = holder[index];
        slots[top++] = index;
      }
    } else {
      for (const key in holder) {
        // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 makes this spelling free inside for-in.
        if (!Object.prototype.hasOwnProperty.call(holder, key)) continue;
        const member = holder[key];
        if (member === undefined) continue;
        slots[top++] = member;
        slots[top++] = key;
      }
    }
    return top;
  } catch {
    return 0;
  }
}

/** @type {(stack: number[], slot: number) => number | undefined} */
export const numberAt = (stack, slot) => stack[slot];

/** @type {(dividend: number, divisor: number) => number} */
export const remainder = (dividend, divisor) => dividend % divisor;

/**
 * The length in code points, or in code units where both lie on the same side of `limit`.
 * @type {(stack: string[], slot: number, limit: number) => number}
 */
export function lengthAt(stack, slot, limit) {
  const text = /** @type {string} */ (stack[slot]);
  if (text.length < limit || text.length > 2 * limit) return text.length;
  let length = 0;
  for (const _ of text) length++;
  return length;
}

/** @type {(key: string | number) => string} */
export const pointerToken = (key) => `${key}`.slice(0, 1e8).replaceAll("~", "~0").replaceAll("/", "~1");

/** @type {(holder: Fields | undefined) => Names} */
export function newNames(holder) {
  const keys = Object.keys(holder ?? {});
  return {
    keys,
    positions: new Map(keys.map((key, index) => [key, index])),
    settled: [],
    settledOfItems: [],
  };
}

/** @type {(names: Names, kinds: number, kindsOfItems: number) => void} */
export function addSettled({ settled, settledOfItems }, kinds, kindsOfItems) {
  settled.push(kinds);
  settledOfItems.push(kindsOfItems);
}

/** @type {(names: Names, position: number) => string | undefined} */
export const nameAt = ({ keys }, position) => keys[position];

/**
 * The position among `names` of a member's key, or -1. Comparing with the `likely` one is cheaper than a look-up.
 * @type {(stack: unknown[], slot: number, names: Names, likely: number) => number}
 */
export function positionAt(stack, slot, { keys, positions }, likely) {
  const key = stack[slot + 1];
  return likely < keys.length && keys[likely] === key ? likely : (positions.get(key) ?? -1);
}

/**
 * How many properties in a row, from `slot` on, have a kind that needs no more checking. `position` is the likely one
 * of the first key among `names`.
 * @type {(stack: unknown[], slot: number, end: number, names: Names, position: number) => number}
 */
export function settledProperties(stack, slot, end, names, position) {
  const { settled, settledOfItems } = names;
  let count = 0;
  for (; slot < end; count++, position++, slot += 2) {
    position = positionAt(stack, slot, names, position);
    if (position < 0) break;
    const kind = kindAt(stack, slot);
    const isSettledList = kind === 32 && isShortListOf(stack[slot], settledOfItems[position] ?? 0);
    if (!(kind & (settled[position] ?? 0) || isSettledList)) break;
  }
  return count;
}

/**
 * Only a short list is looked through here, where no budget is charged. An object may be an exact number.
 * @type {(list: unknown, kinds: number) => boolean}
 */
function isShortListOf(list, kinds) {
  const items = /** @type {unknown[]} */ (list);
  try {
    if (!kinds || items.length > 8) return false;
    for (let index = 0; index < items.length; index++)
      if (!(kindOf(items[index]) & kinds & ~64)) return false;
    return true;
  } catch {
    return false;
  }
}

/**
 * How many items in a row, from `slot` on, have one of the `kinds`.
 * @type {(stack: unknown[], slot: number, end: number, kinds: number) => number}
 */
export function settledItems(stack, slot, end, kinds) {
  let count = 0;
  for (; slot < end && kindAt(stack, slot) & kinds; slot += 2) count++;
  return count;
}

/**
 * The index of the first of `names`, from `next` on, that the open object lacks, or -1.
 * @type {(stack: unknown[], slot: number, first: number, end: number, names: string[], next: number) => number}
 */
export function missingAt(stack, slot, first, end, names, next) {
  // Keys usually come in the schema's order, and comparing them is much cheaper than looking them up.
  for (let key = first + 1; key < end && next < names.length; key += 2)
    if (stack[key] === names[next]) next++;
  const holder = /** @type {Fields} */ (stack[slot]);
  try {
    for (; next < names.length; next++) {
      const name = /** @type {string} */ (names[next]);
      if (!Object.hasOwn(holder, name) || holder[name] === undefined) return next;
    }
    return -1;
  } catch {
    return next;
  }
}

/**
 * @param {unknown} value
 * @returns {value is Fields}
 */
const isNested = (value) => typeof value === "object" && value !== null;

/** @type {(values: unknown[]) => Choices} */
export const newChoices = (values) => ({
  plain: new Set(values.map(plainOf)),
  nested: new Set(values.filter(isNested).map((value) => canonicalJson(value))),
});

// The two comparisons below return the steps that they took, negated if the value fails.

/** @type {(stack: unknown[], slot: number, choices: Choices) => number} */
export function chosenAt(stack, slot, { plain, nested }) {
  const value = stack[slot];
  if (!isNested(value) || nested.size === 0) {
    const steps = typeof value === "string" ? 1 + (value.length >> 4) : 1;
    return plain.has(value) ? steps : -steps;
  }
  try {
    const text = canonicalJson(value);
    return (nested.has(text) ? 4 : -4) * text.length;
  } catch {
    return Infinity;
  }
}

/** @type {(stack: unknown[][], slot: number) => number} */
export function uniqueAt(stack, slot) {
  try {
    // Sorted, because a server could choose items that all share one bucket of a Set.
    const texts = /** @type {unknown[]} */ (stack[slot]).map((item) => canonicalJson(item, true)).sort();
    const steps = texts.reduce((sum, text) => sum + 8 + text.length, 1);
    return texts.some((text, index) => text === texts[index + 1]) ? -steps : steps;
  } catch {
    return Infinity;
  }
}
