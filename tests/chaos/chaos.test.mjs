// Many calls at once through a proxy that cuts, delays and restarts.
// The long run: CHAOS_CALLS=20000 node --test tests/chaos/chaos.test.mjs
// CHAOS_SEED fixes what is drawn, but not which call each fault falls on.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { connect, McpError } from "mcp-wasm-client";
import { inTime } from "../faults/scenario.mjs";
import { seeded } from "../support/seeded.mjs";
import { measureMemory } from "./memory.mjs";

const CALLS = Number(process.env.CHAOS_CALLS ?? 2500);
const SEED = Number(process.env.CHAOS_SEED ?? 1);
const IN_FLIGHT = 64;
const ROUNDS = 5;
const WARM_UP_ROUNDS = 2;
const CALLS_PER_RESTART = 500;

/** Makes one call, checks that what comes back is its own, and names how it ended. */
async function oneCall(client, key, random, paid) {
  const roll = random.below(100);
  const signal = roll < 3 ? AbortSignal.timeout(random.below(60)) : undefined;
  const timeout = roll === 3 ? 1 + random.below(60) : undefined;
  const progress = new Set();
  const options = { signal, timeout, onProgress: ({ message }) => progress.add(message) };
  try {
    if (roll >= 85) {
      const uri = `ledger://${key}`;
      assert.equal((await client.readResource({ uri }, options)).contents[0].text, uri);
      return "resolved";
    }
    const padding = random.pick([0, 0, 100, 20_000]);
    const { content } = await client.callTool(
      { name: "pay", arguments: { key, padding, ms: random.below(10) } },
      options,
    );
    assert.deepEqual([content[0].text, content[1].text.length], [key, padding]);
    assert.ok(progress.size === 0 || (progress.size === 1 && progress.has(key)), "another call's progress");
    paid[key] = 1;
    return "resolved";
  } catch (error) {
    if (signal && error === signal.reason) return "aborted";
    const kinds = ["network", "http", timeout && "timeout"];
    if (!(error instanceof McpError && kinds.includes(error.kind))) throw error;
    await sleep(50); // or an outage would use up the calls
    return error.kind;
  }
}

for (const revision of ["2026-07-28", "2025-11-25"]) {
  test(`${CALLS} calls settle, each with its own result, and no tool runs twice (${revision})`, async (t) => {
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

    const client = await connect(await backend("start"));
    t.after(() => client.close());
    client.on("toolsChanged", () => {});
    await backend("storm");

    const random = seeded(SEED);
    const [paid, endings, memory] = [new Uint8Array(CALLS), {}, []];
    let next = 0;
    async function lane(until) {
      while (next < until) {
        const key = next++;
        if (key % CALLS_PER_RESTART === CALLS_PER_RESTART / 2) await backend("restart");
        const ending = await inTime(oneCall(client, String(key), random, paid), `call ${key}`);
        endings[ending] = (endings[ending] ?? 0) + 1;
      }
    }
    for (let round = 1; round <= ROUNDS; round++) {
      await Promise.all(Array.from({ length: IN_FLIGHT }, () => lane((CALLS * round) / ROUNDS)));
      memory.push(await measureMemory());
    }
    await backend("calm");
    assert.equal((await client.listTools()).tools.length, 1);

    const { runs, ...faults } = await backend("report");
    t.diagnostic(JSON.stringify({ endings, runs: runs.length, faults, memory }));
    const ran = new Set(runs);
    assert.equal(ran.size, runs.length, "a tool ran twice");
    assert.ok(paid.every((isPaid, key) => !isPaid || ran.has(String(key))));
    assert.ok(endings.resolved > CALLS / 2 && endings.network > 0 && faults.cuts > 0);

    const [warm, last] = [memory[WARM_UP_ROUNDS - 1], memory.at(-1)];
    assert.ok(last.js - warm.js < 2_000_000, "JS memory grew");
    assert.ok(last.wasm - warm.wasm <= 2 * 65_536, "wasm memory grew");
  });
}
