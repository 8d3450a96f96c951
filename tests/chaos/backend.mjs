// The proxy and the server, in a worker, so that the main thread's heap is the client's alone.
// Each message names an action, and is answered with its result.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { serveHttp } from "../servers/http.mjs";
import { seeded } from "../support/seeded.mjs";
import { ledger } from "./ledger.mjs";
import { chaosProxy } from "./proxy.mjs";

const { revision, seed } = workerData;
const random = seeded(seed);
const proxy = await chaosProxy(random);
const runs = [];
let server;
let starts = 0;

const ACTIONS = {
  /** Each start answers in another style. */
  async start() {
    const style = [{ replies: "sse", resumable: true }, { replies: "json" }, { replies: "sse" }][
      starts++ % 3
    ];
    server = await serveHttp({ revision, ...style }, ledger(revision, runs));
    proxy.port = Number(new URL(server.url).port);
    return proxy.url;
  },
  async restart() {
    proxy.port = undefined;
    proxy.dropConnections();
    server.stop();
    await sleep(random.below(50));
    await ACTIONS.start();
  },
  storm() {
    proxy.calm = false;
  },
  calm() {
    proxy.calm = true;
  },
  report: () => ({ runs, cuts: proxy.cuts, delays: proxy.delays, restarts: starts - 1 }),
};

parentPort.on("message", async (action) => parentPort.postMessage(await ACTIONS[action]()));
