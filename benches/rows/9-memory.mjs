// What a client keeps in memory.
import { blobs, connected, foreignText, over, smallCalls } from "../workloads.mjs";

const afterLargeMessage = (id, way, prepare, runtime) => ({
  id: `memory-${id}`,
  title: `Wasm memory after 10 MB ${way}`,
  measure: "wasmMemory",
  size: 10_000_000,
  without: ["floor", "official", "sdk", "ai-sdk"],
  prepare,
  runtime,
  target: [4_000_000],
});

/** Each run connects `count` more clients and keeps them. */
function idleClients(context) {
  const sessions = [];
  const count = 300;
  return {
    count,
    async run() {
      for (let added = 0; added < count; added++)
        sessions.push(await context.client.connect(over.http(context)));
    },
    close: () => Promise.all(sessions.map((session) => session.close())),
  };
}

export const rows = [
  afterLargeMessage("json", "as JSON", connected(over.http, foreignText)),
  afterLargeMessage("sse", "over SSE", connected(over.http, blobs(1))),
  afterLargeMessage("legacy-sse", "over HTTP+SSE", connected(over.sse, blobs(1))),
  afterLargeMessage("websocket", "over WebSocket", connected(over.websocket, blobs(1))),
  afterLargeMessage("stdio", "over stdio, in Node", connected(over.stdio, blobs(1)), "node"),
  {
    id: "memory-idle",
    title: "Memory of an idle client",
    measure: "retained",
    without: ["floor"],
    prepare: idleClients,
    target: [4000],
  },
  {
    id: "memory-growth",
    title: "Memory kept per call, over 20,000 calls",
    measure: "retained",
    without: ["floor"],
    prepare: connected(over.memory(), smallCalls(20_000)),
    // Less than the smallest object, so anything that is kept for each call shows.
    target: [4],
  },
].map((row) => ({ section: "memory", ...row }));
