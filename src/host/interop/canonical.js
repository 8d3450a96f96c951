import { isExactNumber, plainOf } from "../../js/exact_numbers.js";

/** @type {(this: Record<string, unknown>, key: string, value: unknown) => unknown} */
function withSortedKeys(key, value) {
  // Stored digests are of doubles, and must not depend on whether a transport kept the digits.
  if (isExactNumber(this[key])) return plainOf(this[key]);
  const isPlain = value && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/**
 * JSON that does not depend on the order of keys. It is all ASCII, so it can be cut anywhere.
 * @type {(value: unknown) => string}
 */
export const canonicalJson = (value) =>
  JSON.stringify(value, withSortedKeys).replace(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
