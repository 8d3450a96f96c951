/** @type {(name: string, signal: AbortSignal) => Promise<boolean>} */
export const tryLock = (name, signal) =>
  new Promise((answer) => {
    const locks = globalThis.navigator?.locks;
    if (!locks) return answer(true);
    const hold = (/** @type {Lock | null} */ lock) => {
      answer(lock !== null);
      if (lock && !signal.aborted) return new Promise((release) => signal.addEventListener("abort", release));
    };
    locks.request(name, { ifAvailable: true }, hold).catch(() => answer(true));
  });
