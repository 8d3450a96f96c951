/** A function that has `work` run after `ms`, once however often it is called meanwhile. */
export function batched(work: () => void, ms: number) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    work();
  }
  function schedule() {
    timer ??= setTimeout(flush, ms);
  }
  return Object.assign(schedule, { flush });
}
