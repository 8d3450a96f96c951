// Many calls at once through a proxy that cuts, delays and restarts.
// The long run: CHAOS_CALLS=20000 node --test tests/chaos/chaos.test.mjs
// CHAOS_SEED fixes what is drawn, but not which call each fault falls on.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { McpError } from "mcp-wasm-client";
import { inTime } from "../faults/scenario.mjs";
import { seeded } from "../support/seeded.mjs";
import { measureMemory } from "./memory.mjs";
import { ROUTES } from "./routes.mjs";

const CALLS = Number(process.env.CHAOS_CALLS ?? 750);
const SEED = Number(process.env.CHAOS_SEED ?? 1);
const IN_FLIGHT = 64;
const ROUNDS = 5;
const WARM_UP_ROUNDS = 2;
const CALLS_PER_RESTART = 250;

const [NOT_RUN, RAN, MAY_HAVE_RUN, ABORTED] = [0, 1, 2, 3];

/** What the app was told of a call, in numbers so that keeping it takes no memory. A model must be told the same. */
function claimOf({ ending, error, text = "" }) {
  if (ending === "paid") return RAN;
  // The app gets its own reason back, untouched.
  if (ending === "aborted") return ABORTED;
  const saysSo = /may have run/.test(text);
  if (error) {
    assert.ok(error instanceof McpError, error);
    assert.equal(saysSo, error.mayHaveRun, text);
  }
  return saysSo ? MAY_HAVE_RUN : NOT_RUN;
}

const RUNS = Object.keys(ROUTES).flatMap((route) => ["2026-07-28", "2025-11-25"].map((era) => [route, era]));

for (const [routeName, revision] of RUNS) {
  test(`through ${routeName}, no tool runs twice, and a failed call that ran says so (${revision})`, async (t) => {
    const worker = new Worker(new URL("./backend.mjs", import.meta.url), {
      workerData: { revision, seed: SEED },
    });
    t.after(() => worker.terminate());
    let lastAction;
    function backend(action) {
      const answered = () => once(worker, "message", worker.postMessage(action));
      lastAction = Promise.resolve(lastAction).then(answered);
      return lastAction.then(([result]) => result);
    }

    const route = await ROUTES[routeName](await backend("start"));
    t.after(() => route.close());
    await backend("storm");

    const random = seeded(SEED);
    const [claims, endings, memory] = [new Uint8Array(CALLS), {}, []];
    let next = 0;
    async function lane(until) {
      while (next < until) {
        const key = next++;
        if (key % CALLS_PER_RESTART === CALLS_PER_RESTART / 2) await backend("restart");
        const outcome = await inTime(route.call(String(key), random), `call ${key}`);
        claims[key] = claimOf(outcome);
        endings[outcome.ending] = (endings[outcome.ending] ?? 0) + 1;
        if (outcome.text) await sleep(50); // or an outage would use up the calls
      }
    }
    for (let round = 1; round <= ROUNDS; round++) {
      await Promise.all(Array.from({ length: IN_FLIGHT }, () => lane((CALLS * round) / ROUNDS)));
      memory.push(await measureMemory());
    }
    await backend("calm");
    assert.equal(await route.countTools(), 1);

    const { runs, ...faults } = await backend("report");
    t.diagnostic(JSON.stringify({ endings, runs: runs.length, faults, memory }));
    const ran = new Set(runs);
    assert.equal(ran.size, runs.length, "a tool ran twice");
    const keysOf = (claim) => [...claims.keys()].filter((key) => claims[key] === claim).map(String);
    assert.deepEqual(
      keysOf(RAN).filter((key) => !ran.has(key)),
      [],
      "a result of a call that never ran",
    );
    assert.deepEqual(
      keysOf(NOT_RUN).filter((key) => ran.has(key)),
      [],
      "a failed call hid that it ran",
    );
    assert.ok(
      keysOf(MAY_HAVE_RUN).some((key) => ran.has(key)),
      "no call failed after it ran",
    );
    assert.ok(endings.paid > CALLS / 5 && faults.cuts > 0);

    const [warm, last] = [memory[WARM_UP_ROUNDS - 1], memory.at(-1)];
    assert.ok(last.js - warm.js < 2_000_000, "JS memory grew");
    assert.ok(last.wasm - warm.wasm <= 2 * 65_536, "wasm memory grew");
  });
}
