/** @type {(name: string) => unknown} */
export const global = (name) => /** @type {Record<string, unknown>} */ (globalThis)[name];

/** @type {(holder: Record<string, unknown>, key: string) => unknown} */
export const read = (holder, key) => holder[key];

/** @type {(value: unknown) => string} */
export const typeOf = (value) => (Array.isArray(value) ? "array" : typeof value);

/** @type {(holder: Record<string, unknown>, key: string, value: unknown) => void} */
export function write(holder, key, value) {
  holder[key] = value;
}

/** @type {(holder: Record<string, (...args: unknown[]) => unknown>, key: string, args: unknown[]) => unknown} */
export const invoke = (holder, key, args) => holder[key]?.(...args);
