/** @type {(name: string, signal: AbortSignal, locks: LockManager | undefined) => Promise<boolean>} */
export const tryLock = (name, signal, locks) =>
  new Promise((answer) => {
    if (!locks) return answer(true);
    const hold = (/** @type {Lock | null} */ lock) => {
      answer(lock !== null);
      if (lock && !signal.aborted) return new Promise((release) => signal.addEventListener("abort", release));
    };
    locks.request(name, { ifAvailable: true }, hold).catch(() => answer(true));
  });
