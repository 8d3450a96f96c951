// Promises on behalf of wasm, which knows them by number.

/** @typedef {(id: number, fulfilled: boolean, value: unknown) => void} Report */
/** @typedef {{ resolve(value: unknown): void, reject(reason: unknown): void }} Settlers */

/** @type {(value: unknown, id: number, report: Report, onlyRejection: boolean) => void} */
export function watch(value, id, report, onlyRejection) {
  Promise.resolve(value).then(onlyRejection ? undefined : (result) => report(id, true, result), (reason) =>
    report(id, false, reason),
  );
}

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

/**
 * Calls back a few microtasks from now.
 * @type {(callback: (value: number) => void, value: number) => void}
 */
export function soon(callback, value) {
  Promise.resolve(value).then().then().then().then(callback);
}
