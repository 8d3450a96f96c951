// What wasm cannot do to a payload by itself.
//
// A payload is checked where it enters, by `copy` or `weigh`, and that is where a getter that throws is
// reported. The app can still spoil one that it has been shown, so a read gives "absent" and a write does
// nothing rather than throw through wasm, which would skip Rust's destructors.

import { digitsOf, ExactNumber, isBeyondSafe, isExactNumber, plainOf } from "./exact_numbers.js";

/** @typedef {Record<string, unknown>} Fields */

/**
 * @param {unknown} value
 * @returns {value is Fields}
 */
function isObject(value) {
  return typeof value === "object" && value !== null;
}

/** @type {(value: unknown) => boolean} */
export function isRecord(value) {
  try {
    return isObject(value) && !Array.isArray(value) && !(value instanceof Number);
  } catch {
    return true;
  }
}

/**
 * @param {unknown} value
 * @returns {value is unknown[]}
 */
export function isList(value) {
  try {
    return Array.isArray(value);
  } catch {
    return false;
  }
}

/** @type {(holder: Fields | undefined, key: string) => unknown} */
export function get(holder, key) {
  try {
    return holder?.[key];
  } catch {}
}

/** @type {(holder: Fields | undefined, key: string) => boolean} */
export const has = (holder, key) => (get(holder, key) ?? null) !== null;

/** @type {(holder: Fields | undefined, key: string) => unknown} */
export function getOwn(holder, key) {
  try {
    if (isObject(holder) && Object.hasOwn(holder, key)) return holder[key];
  } catch {}
}

/** @type {(list: unknown[] | undefined, index: number) => unknown} */
export function at(list, index) {
  try {
    return list?.[index];
  } catch {}
}

/** @type {(holder: Fields, key: string, value: unknown) => void} */
export function set(holder, key, value) {
  try {
    if (key !== "__proto__") holder[key] = value;
    else Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  } catch {}
}

/** @type {(fresh: Fields, literalKey: string, value: unknown) => void} */
export function setDefined(fresh, literalKey, value) {
  if (value !== undefined) fresh[literalKey] = value;
}

/** @type {(holder: Fields, key: string) => void} */
export function remove(holder, key) {
  try {
    delete holder[key];
  } catch {}
}

/** @type {(value: unknown) => string[]} */
export function keys(value) {
  try {
    if (isObject(value)) return Object.keys(value);
  } catch {}
  return [];
}

/** @type {(value: unknown) => unknown[]} */
export function values(value) {
  try {
    if (isObject(value)) return Object.values(value);
  } catch {}
  return [];
}

/** @type {(list: unknown) => number} */
export function count(list) {
  try {
    if (Array.isArray(list)) return list.length >>> 0;
  } catch {}
  return 0;
}

/** @type {(list: unknown[], item: unknown) => void} */
export function push(list, item) {
  try {
    list.push(item);
  } catch {}
}

/** @type {() => Fields} */
export const newObject = () => ({});

/** @type {() => unknown[]} */
export const newArray = () => [];

/** @type {(left: unknown, right: unknown) => boolean} */
export const same = (left, right) => left === right;

/** @type {(value: unknown) => number} */
export const number = (value) => (typeof value === "number" ? value : Number(digitsOf(value)));

/**
 * An exact number also equals its nearest double, which is what a parser that rounds makes of it.
 * @type {(left: unknown, right: unknown) => boolean}
 */
export const sameNumber = (left, right) =>
  isExactNumber(left) && isExactNumber(right)
    ? digitsOf(left) === digitsOf(right)
    : number(left) === number(right);

/** @type {(base: object | undefined, extra: object | undefined) => object} */
export function merge(base, extra) {
  try {
    // The engine has a fast way to copy one object, and none for two.
    if (base === undefined || extra === undefined) return { ...(base ?? extra) };
    return { ...base, ...extra };
  } catch {
    return {};
  }
}

/** @type {(holder: Fields, key: string) => Fields} */
export function without(holder, key) {
  try {
    const { [key]: _, ...rest } = holder;
    return rest;
  } catch {
    return {};
  }
}

// The walks below touch every node of a payload. Crossing into wasm for each would cost more than parsing it did.

/**
 * What `JSON.parse(JSON.stringify(value))` would give, without copying strings or rounding a number.
 * @type {(value: unknown, key?: string | number) => unknown}
 */
export function copy(given, key = "") {
  const mayConvert = isObject(given) || typeof given === "bigint" || typeof given === "function";
  const toJSON = mayConvert && /** @type {Fields} */ (given).toJSON;
  if (toJSON && isExactNumber(given)) return exactly(`${digitsOf(given)}`);
  let value = typeof toJSON === "function" ? toJSON.call(given, `${key}`) : given;
  if (Array.isArray(value)) {
    const items = [];
    for (let index = 0; index < value.length; index++) items.push(copy(value[index], index) ?? null);
    return items;
  }
  if (isObject(value) && Object.getPrototypeOf(value) !== Object.prototype) {
    if (isExactNumber(value)) return exactly(`${digitsOf(value)}`, value);
    if (/ (Number|String|Boolean|BigInt)]/.test({}.toString.call(value))) value = value.valueOf();
  }
  if (isObject(value)) {
    const clone = { ...value };
    for (const name in clone) {
      if (typeof clone[name] === "string") continue;
      const member = copy(clone[name], name);
      if (member === undefined) delete clone[name];
      else clone[name] = member;
    }
    return clone;
  }
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "bigint") return exactly(`${value}`);
  return typeof value === "function" || typeof value === "symbol" ? undefined : value;
}

/**
 * A value that `JSON.stringify` writes as this very text: a plain one where that will do.
 * @type {(json: string, raw?: unknown) => unknown}
 */
function exactly(json, raw) {
  const plain = JSON.parse(json);
  if (!isBeyondSafe(plain) && JSON.stringify(plain) === json) return plain;
  return typeof plain === "number" ? new ExactNumber(json) : raw;
}

/** @type {(value: unknown, depth: number) => number} */
export function weigh(value, depth) {
  return isObject(value) ? weighMembers(value, depth) : typeof value === "string" ? value.length + 2 : 1;
}

/** @type {(holder: Fields, depth: number) => number} */
function weighMembers(holder, depth) {
  if (depth < 1 && !isExactNumber(holder)) throw new RangeError("It nests too deeply");
  let weight = 2;
  if (Array.isArray(holder))
    for (let index = 0; index < holder.length; index++) weight += weigh(holder[index], depth - 1);
  else for (const key in holder) weight += key.length + 3 + weigh(holder[key], depth - 1);
  return weight;
}

/** @type {(value: unknown, wanted: string) => boolean} */
export function mentions(value, wanted) {
  if (Array.isArray(value)) return value.some((item) => mentions(item, wanted));
  if (isObject(value))
    for (const key in value) if (key === wanted || mentions(value[key], wanted)) return true;
  return false;
}

/**
 * JSON that does not depend on the order of keys. It is all ASCII, so it can be cut anywhere. Unless it `keepsDigits`,
 * an exact number is its nearest double, as it is after any parser that rounds.
 * @type {(value: unknown, keepsDigits?: boolean) => string}
 */
export function canonicalJson(value, keepsDigits) {
  /** @type {(this: Fields, key: string, part: unknown) => unknown} */
  function withSortedKeys(key, part) {
    if (isExactNumber(this[key])) return keepsDigits ? part : plainOf(this[key]);
    return isObject(part) && !isList(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part;
  }
  return JSON.stringify(value, withSortedKeys).replace(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
