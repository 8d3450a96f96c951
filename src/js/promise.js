// Promises and abort signals on behalf of wasm, which knows each wait by its number.

/** @typedef {(id: number, fulfilled: boolean, value: unknown) => void} Report */

/** @type {(value: unknown, id: number, report: Report, onlyRejection: boolean) => void} */
export function watch(value, id, report, onlyRejection) {
  const rejected = (/** @type {unknown} */ reason) => report(id, false, reason);
  try {
    Promise.resolve(value).then(onlyRejection ? undefined : (result) => report(id, true, result), rejected);
  } catch (thrown) {
    rejected(thrown);
  }
}

/**
 * One listener serves everything that waits on a signal; Node warns of a leak at the eleventh.
 * @type {WeakMap<AbortSignal, Set<() => void> & EventListenerObject>}
 */
const waiting = new WeakMap();

/**
 * Returns the function that stops watching.
 * @type {(signal: AbortSignal, id: number, report: Report) => () => void}
 */
export function watchAbort(signal, id, report) {
  const tell = () => report(id, false, signal.reason);
  const all =
    waiting.get(signal) ??
    Object.assign(new Set(), {
      handleEvent() {
        for (const each of all) each();
      },
    });
  waiting.set(signal, all);
  if (all.size === 0) signal.addEventListener("abort", all);
  all.add(tell);
  if (signal.aborted) tell();
  return () => {
    all.delete(tell);
    if (all.size === 0) signal.removeEventListener("abort", all);
  };
}
