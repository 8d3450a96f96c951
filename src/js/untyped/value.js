// What wasm cannot do to a JS value by itself. Getters and setters belong to the app and may throw.

/** @typedef {Record<string, unknown>} Fields */

/**
 * @param {unknown} value
 * @returns {value is Fields}
 */
function isObject(value) {
  return typeof value === "object" && value !== null;
}

/** @type {(value: unknown) => boolean} */
export const isRecord = (value) => isObject(value) && !Array.isArray(value);

/** @type {(holder: Fields | undefined, key: string) => unknown} */
export function get(holder, key) {
  try {
    return holder?.[key];
  } catch {
    return undefined;
  }
}

/** @type {(holder: Fields | undefined, key: string) => boolean} */
export const has = (holder, key) => (get(holder, key) ?? null) !== null;

/** @type {(holder: Fields | undefined, key: string) => unknown} */
export const getOwn = (holder, key) =>
  isObject(holder) && Object.hasOwn(holder, key) ? get(holder, key) : undefined;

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
export const keys = (value) => (isObject(value) ? Object.keys(value) : []);

/** @type {(list: unknown) => number} */
export const count = (list) => (Array.isArray(list) ? list.length : 0);

/** @type {(list: unknown[] | undefined, index: number) => unknown} */
export const at = (list, index) => list?.[index];

/** @type {(list: unknown[], item: unknown) => void} */
export function push(list, item) {
  list.push(item);
}

/** @type {() => Fields} */
export const newObject = () => ({});

/** @type {() => unknown[]} */
export const newArray = () => [];

/** @type {(left: unknown, right: unknown) => boolean} */
export const same = (left, right) => left === right;

/** @type {(value: unknown) => number} */
export const number = (value) => (typeof value === "number" ? value : Number.NaN);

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
  const { [key]: _, ...rest } = holder;
  return rest;
}

/** @type {(text: string, start: number, end: number) => string} */
export const substring = (text, start, end) => text.slice(start, end);

/** @type {(text: unknown, pattern: string) => boolean} */
export const matches = (text, pattern) => typeof text === "string" && new RegExp(pattern, "i").test(text);

/** @type {(callee: (...args: unknown[]) => unknown, self: unknown, args: unknown[]) => unknown} */
export const apply = (callee, self, args) => callee.apply(self, args);

/** @type {(type: new (...args: unknown[]) => unknown, args: unknown[]) => unknown} */
export const construct = (type, args) => new type(...args);

/** @type {(name: string) => unknown} */
export const global = (name) => get(/** @type {Fields} */ (globalThis), name);

/** @type {(template: string, values: unknown[]) => string} */
export const fill = (template, values) => template.replace(/{}/g, () => show(values.shift()));

/** @type {(value: unknown) => string} */
function show(value) {
  try {
    return String(value);
  } catch {
    return typeof value;
  }
}

// The three walks below touch every node of a payload. Crossing into wasm for each would cost more than
// parsing it did.

/** @type {(value: unknown) => unknown} */
export function copy(value) {
  if (typeof value === "bigint") return JSON.parse(JSON.stringify(value));
  if (!isObject(value) || typeof value.toJSON === "function") return value;
  if (Array.isArray(value)) return value.map(copy);
  const clone = { ...value };
  for (const key in clone) if (typeof clone[key] !== "string") clone[key] = copy(clone[key]);
  return clone;
}

/** @type {(value: unknown, depth: number) => number} */
export function weigh(value, depth) {
  return isObject(value) ? weighMembers(value, depth) : typeof value === "string" ? value.length + 2 : 1;
}

/** @type {(holder: Fields, depth: number) => number} */
function weighMembers(holder, depth) {
  if (depth < 1) throw new RangeError();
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
