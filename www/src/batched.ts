/** A function that has `work` run after `ms` and any extra that it is given, once however often it is called meanwhile. */
export function batched(work: () => void, ms: number) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    work();
  }
  function schedule(extraMs = 0) {
    timer ??= setTimeout(flush, ms + extraMs);
  }
  return Object.assign(schedule, { flush });
}
