// The ways to measure a row. Each `open`s one client for it, giving `sample()` and perhaps `close()`.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { downloadBytes } from "../../scripts/lib/size.mjs";
import { importsOf } from "./stage.mjs";

const SETTLE_MS = 500;
const SLOW_NETWORK = { offline: false, latency: 40, downloadThroughput: 9e6 / 8, uploadThroughput: 9e6 / 8 };

/** A fresh page or process that has prepared the row. */
async function prepared(stage, row, name, sample) {
  const driver = await stage.newDriver(name, row.runtime);
  try {
    const { note, count } = await driver.ask("prepare", row.id);
    const close = () => driver.ask("finish").finally(driver.close);
    return { note, devtools: driver.devtools, close, sample: async () => (await sample(driver)) / count };
  } catch (error) {
    await driver.close();
    throw error;
  }
}

async function startPage(stage, name, path, throttled) {
  const scripts = [await stage.script("timer"), await stage.script("client", name)];
  const { page, devtools } = await stage.newPage();
  try {
    await page.evaluate((timer) => import(timer).then(() => {}), scripts[0]);
    // A new page keeps both cores busy for a moment, which is no client's doing.
    await sleep(SETTLE_MS);
    if (throttled) {
      await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
      await devtools.send("Network.enable");
      await devtools.send("Network.emulateNetworkConditions", SLOW_NETWORK);
    }
    return await page.evaluate(
      async ([timer, client, url]) => {
        const { timeToFirstResult } = await import(timer);
        const load = () => import(client).then(({ connect, http }) => ({ connect, transport: http(url) }));
        return (await timeToFirstResult(load)).elapsed;
      },
      [...scripts, stage.origin + path],
    );
  } finally {
    await page.close();
  }
}

async function usedBytes({ ask, devtools }) {
  for (let pass = 0; pass < 3; pass++) await devtools.send("HeapProfiler.collectGarbage");
  return (await devtools.send("Runtime.getHeapUsage")).usedSize + (await ask("wasmBytes"));
}

export const MEASURES = {
  time: {
    unit: "ms",
    warmUps: 5,
    rounds: 21,
    open: (stage, row, name) => prepared(stage, row, name, ({ ask }) => ask("run")),
  },
  download: {
    unit: "bytes",
    open: (_, row, name) => ({ sample: () => downloadBytes(importsOf(name, row.oauth), row.encoding) }),
  },
  pageStart: {
    unit: "ms",
    rounds: 11,
    open: (stage, row, name) => ({ sample: () => startPage(stage, name, "/2026", row.throttled) }),
  },
  nodeStart: {
    unit: "ms",
    warmUps: 1,
    rounds: 9,
    open({ origin }, row, name) {
      const program = fileURLToPath(new URL("node-start.mjs", import.meta.url));
      const args = [program, name, ...(row.transport === "http" ? [`${origin}/2026`] : [])];
      return { sample: async () => Number((await promisify(execFile)(process.execPath, args)).stdout) };
    },
  },
  wasmMemory: {
    unit: "bytes",
    open: (stage, row, name) =>
      prepared(stage, row, name, ({ ask }) => ask("run").then(() => ask("wasmBytes"))),
  },
  /** What a run leaves in the JS heap and in wasm memory. The first run pays for code and tables. */
  retained: {
    unit: "bytes",
    warmUps: 1,
    open: (stage, row, name) =>
      prepared(stage, row, name, async (driver) => {
        const before = await usedBytes(driver);
        await driver.ask("run");
        return Math.max(0, (await usedBytes(driver)) - before);
      }),
  },
  requests: {
    unit: "count",
    open: (stage, row, name) => ({
      async sample() {
        await startPage(stage, name, `/${row.era}?log`);
        const methods = await (await fetch(`${stage.origin}/requests`)).json();
        return methods.filter((method) => (method === "OPTIONS") === row.preflights).length;
      },
    }),
  },
};
