// The ways to measure a row. Each `open`s one client for it, giving `sample()` and perhaps `close()`.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { downloadBytes } from "../../scripts/lib/size.mjs";
import { startPage } from "./page-start.mjs";
import { importsOf } from "./stage.mjs";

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
  count: {
    unit: "count",
    open: (stage, row, name) => prepared(stage, row, name, ({ ask }) => ask("count")),
  },
  download: {
    unit: "bytes",
    open: (_, row, name) => ({ sample: () => downloadBytes(importsOf(name, row.oauth), row.encoding) }),
  },
  pageStart: {
    unit: "ms",
    rounds: 9,
    patience: 10_000,
    open: (stage, row, name) => ({
      sample: () => startPage(stage, name, row.signedIn ? "/guarded" : "/2026", row),
    }),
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
        await startPage(stage, name, `/${row.era}?log`, row);
        const methods = await (await fetch(`${stage.origin}/requests`)).json();
        return methods.filter((method) => (method === "OPTIONS") === Boolean(row.preflights)).length;
      },
    }),
  },
};
