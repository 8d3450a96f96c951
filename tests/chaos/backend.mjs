// The proxies, the relay and the server, in a worker, so that the main thread's heap is the client's alone.
// Each message names an action, and is answered with its result.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { createRelay } from "mcp-wasm-client/relay";
import { asListener } from "../relay/support.mjs";
import { serveHttp } from "../servers/http.mjs";
import { listen } from "../support/listen.mjs";
import { seeded } from "../support/seeded.mjs";
import { ledger } from "./ledger.mjs";
import { chaosProxy } from "./proxy.mjs";

const { revision, seed } = workerData;
const random = seeded(seed);
const proxy = await chaosProxy(random);
// The relay's adapter prints each reply that breaks off.
console.error = () => {};
// The way to the relay is as bad as the way on from it.
const relayProxy = await chaosProxy(random);
const relay = await listen(asListener(createRelay({ allow: (url) => url.href === proxy.url })));
relayProxy.port = Number(new URL(relay.origin).port);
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
    return { server: proxy.url, relay: relayProxy.url };
  },
  async restart() {
    proxy.port = undefined;
    proxy.dropConnections();
    server.stop();
    await sleep(random.below(50));
    await ACTIONS.start();
  },
  storm() {
    proxy.calm = relayProxy.calm = false;
  },
  calm() {
    proxy.calm = relayProxy.calm = true;
  },
  report: () => ({ runs, cuts: proxy.cuts, delays: proxy.delays, restarts: starts - 1 }),
};

parentPort.on("message", async (action) => parentPort.postMessage(await ACTIONS[action]()));
