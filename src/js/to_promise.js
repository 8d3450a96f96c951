// The promises that the app holds, which wasm knows by number.

/** @typedef {{ resolve(value: unknown): void, reject(reason: unknown): void }} Settlers */

/** @type {(open: Map<number, Settlers>, id: number) => Promise<unknown>} */
export const newPromise = (open, id) => new Promise((resolve, reject) => open.set(id, { resolve, reject }));

/** @type {(open: Map<number, Settlers>, id: number, fulfilled: boolean, value: unknown) => void} */
export function settle(open, id, fulfilled, value) {
  open.get(id)?.[fulfilled ? "resolve" : "reject"](value);
  open.delete(id);
}

/** @type {(open: Map<number, Settlers>, reason: unknown) => void} */
export function rejectAll(open, reason) {
  for (const id of open.keys()) settle(open, id, false, reason);
}
