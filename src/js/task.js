// Node, Deno, Bun and workerd give a `then` callback the async context in which `then` was called. Each poll
// of a task asks for the next in that way, so a task keeps the context of whoever started it.

/** @typedef {(id: number) => void} Poll */
/** @typedef {{ poll: Poll, parked: (Poll | undefined)[] }} Scheduler */

/** @type {(poll: Poll, onEscape: (id: number, thrown: unknown) => void) => Scheduler} */
export const newScheduler = (poll, onEscape) => ({
  poll(id) {
    try {
      poll(id);
    } catch (thrown) {
      onEscape(id, thrown);
    }
  },
  parked: [],
});

/** @type {(scheduler: Scheduler, id: number) => void} */
export function schedule({ poll }, id) {
  Promise.resolve(id).then(poll);
}

/** @type {(scheduler: Scheduler, id: number) => void} */
export function park({ poll, parked }, id) {
  new Promise((resolve) => {
    parked[id] = resolve;
  }).then(poll);
}

/** @type {(scheduler: Scheduler, id: number) => void} */
export function unpark({ parked }, id) {
  parked[id]?.(id);
  parked[id] = undefined;
}
