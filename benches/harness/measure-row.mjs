// Takes the samples of one row, with the clients in turn, so that a change in the machine's load hits all alike.
import { MEASURES } from "./measures.mjs";
import { PEERS } from "./report.mjs";

/** A client that has had this much time in a row takes no more samples than `FEWEST_SAMPLES`. */
const PATIENCE_MS = 2500;
const FEWEST_SAMPLES = 3;
const HUNG_MS = 30_000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const unlessHung = (promise) =>
  Promise.race([
    promise,
    new Promise((_, reject) => setTimeout(reject, HUNG_MS, new Error("it hung")).unref()),
  ]);

/** Gives `{ unit, cells }`, where a client's cell is `{ value, note }` or `{ error }`. */
export async function measureRow(stage, row, names, { onOpen, once } = {}) {
  const measure = row.measure?.open ? row.measure : MEASURES[row.measure ?? "time"];
  const { unit, open, patience = PATIENCE_MS } = measure;
  const { warmUps = 0, rounds = 1 } = once ? {} : measure;
  const entrants = names
    .filter((name) => !row.without?.includes(name) && !(row.baseline && PEERS.includes(name)))
    .map((name) => ({ name, samples: [], spent: 0 }));
  async function attempt(entrant, step) {
    try {
      await unlessHung(step());
    } catch (error) {
      entrant.error ??= error.message.replace("page.evaluate: ", "").split("\n")[0];
    }
  }

  for (const entrant of entrants) {
    await attempt(entrant, async () => {
      entrant.opened = await open(stage, row, entrant.name);
      entrant.onClose = await onOpen?.(entrant.name, entrant.opened);
    });
  }
  for (let round = 0; round < warmUps + rounds; round++) {
    const first = round % entrants.length;
    for (const entrant of [...entrants.slice(first), ...entrants.slice(0, first)]) {
      const outOfTime = entrant.spent > patience && round > 0;
      if (entrant.error || (outOfTime && (round < warmUps || entrant.samples.length >= FEWEST_SAMPLES)))
        continue;
      await attempt(entrant, async () => {
        const start = performance.now();
        const value = await entrant.opened.sample();
        entrant.spent += performance.now() - start;
        if (round >= warmUps) entrant.samples.push(value);
      });
    }
  }
  for (const entrant of entrants) {
    await attempt(entrant, async () => {
      await entrant.onClose?.();
      await entrant.opened?.close?.();
    });
  }
  const cell = ({ error, samples, opened }) =>
    error ? { error } : { value: median(samples), note: opened.note };
  return { unit, cells: Object.fromEntries(entrants.map((entrant) => [entrant.name, cell(entrant)])) };
}
