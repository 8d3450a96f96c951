/** @type {(value: unknown, bits: Map<string, number>) => number} */
export function keyBits(value, bits) {
  let found = 0;
  if (typeof value === "object") for (const key in value) found |= bits.get(key) ?? 0;
  return found;
}

/** @type {(value: unknown, pattern: RegExp) => boolean} */
export const namesMatch = (value, pattern) =>
  (Array.isArray(value) ? value : Object.keys(value ?? {})).every(
    (name) => typeof name === "string" && pattern.test(name),
  );

/** @type {(value: unknown) => unknown[]} */
export const values = (value) => (typeof value === "object" && value ? Object.values(value) : []);
