// Node, Deno, Bun and workerd give a `then` callback the async context in which `then` was called. Each poll
// of a task asks for the next in that way, so a task keeps the context of whoever started it.

/** @typedef {(id: number) => void} Poll */
/** @typedef {{ poll: Poll, parked: (Poll | undefined)[], held: (object | undefined)[] }} Scheduler */

/**
 * What the running code keeps from being collected. A task inherits it from the code that starts it.
 * @type {object | undefined}
 */
export let held;

/** @type {<Result>(value: object, work: () => Result) => Result} */
export function holding(value, work) {
  const outer = held;
  held = value;
  try {
    return work();
  } finally {
    held = outer;
  }
}

/** @type {(poll: Poll, onEscape: (id: number, thrown: unknown) => void) => Scheduler} */
export function newScheduler(poll, onEscape) {
  /** @type {Scheduler} */
  const scheduler = {
    poll(id) {
      uncheckedEntries = 0;
      held = scheduler.held[id];
      scheduler.held[id] = undefined;
      try {
        poll(id);
      } catch (thrown) {
        onEscape(id, thrown);
      } finally {
        held = undefined;
      }
    },
    parked: [],
    held: [],
  };
  return scheduler;
}

/** @type {(scheduler: Scheduler, id: number) => void} */
export function schedule(scheduler, id) {
  scheduler.held[id] = held;
  Promise.resolve(id).then(scheduler.poll);
}

/** @type {(scheduler: Scheduler, id: number) => void} */
export function park(scheduler, id) {
  scheduler.held[id] = held;
  new Promise((resolve) => {
    scheduler.parked[id] = resolve;
  }).then(scheduler.poll);
}

/** @type {(scheduler: Scheduler, id: number) => void} */
export function unpark({ parked }, id) {
  parked[id]?.(id);
  parked[id] = undefined;
}

/** Calls into wasm since the stack was last known to have room, as it has when a task is polled. */
let uncheckedEntries = 0;

/** A check costs as much as a small call, and a runaway recursion comes by many times. */
const ENTRIES_PER_CHECK = 16;
/** As arguments these take 128 kB. An engine wants 40 kB just to compile a function. */
const SPARE_SLOTS = 16_384;
/**
 * Kept, because making it costs ten times as much as the check.
 * @type {undefined[] | undefined}
 */
let spareArguments;

/**
 * The glue calls this before each call into wasm. A stack that overflowed in there would leave shared state half
 * changed, so the app's runaway recursion gets its `RangeError` here.
 * @type {<Exports>(exports: Exports) => Exports}
 */
export function entering(exports) {
  if (++uncheckedEntries > ENTRIES_PER_CHECK) {
    spareArguments ??= new Array(SPARE_SLOTS);
    Reflect.apply(() => {}, undefined, spareArguments);
    uncheckedEntries = 0;
  }
  return exports;
}
