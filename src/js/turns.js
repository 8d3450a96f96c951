// Taking turns at a store. Every wasm module of the package shares this file, and so its lines.

/** Outlasts a token request's timeout. In workerd, a turn whose request has ended is never given up. */
export const LEASE_MS = 65_000;

/** The end of the last turn that was asked for, by store and name. @type {WeakMap<object, Map<string, Promise<void>>>} */
const linesByStore = /* @__PURE__ */ new WeakMap();

/** @type {(previous: Promise<void> | undefined) => Promise<void>} */
function after(previous) {
  if (!previous) return Promise.resolve();
  return new Promise((resolve) => {
    const lease = setTimeout(resolve, LEASE_MS);
    previous.then(resolve).then(() => clearTimeout(lease));
  });
}

/**
 * `served` resolves when all who asked earlier for `name` at `store` have left. One may leave before that.
 * @type {(store: object, name: string) => { served: Promise<void>, leave: () => void }}
 */
export function takeTurn(store, name) {
  const lines = linesByStore.get(store) ?? new Map();
  linesByStore.set(store, lines);
  let leave = () => {};
  const left = new Promise((resolve) => {
    leave = () => resolve(undefined);
  });
  const served = after(lines.get(name));
  const ended = served
    .then(() => left)
    .then(() => {
      if (lines.get(name) === ended) lines.delete(name);
    });
  lines.set(name, ended);
  return { served, leave };
}
