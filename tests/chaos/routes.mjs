// The ways from an app to the ledger. A route's `call` checks that a result is the call's own, and gives
// `{ error, text }` if the call failed: what the app caught, and what a model would read.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "mcp-wasm-client";
import { createHost } from "mcp-wasm-client/host";
import { relayFetch } from "mcp-wasm-client/relay";
import { turnOf } from "../host/support.mjs";

const CALLS_PER_RECONNECT = 180;

const payment = (key, random) => ({ key, padding: random.pick([0, 0, 100, 20_000]), ms: random.below(10) });

async function clientRoute(url, clientOptions) {
  const client = await connect(url, clientOptions);
  client.on("toolsChanged", () => {});
  async function call(key, random) {
    const roll = random.below(100);
    const signal = roll < 3 ? AbortSignal.timeout(random.below(60)) : undefined;
    const timeout = roll === 3 ? 1 + random.below(60) : undefined;
    const progress = new Set();
    const options = { signal, timeout, onProgress: ({ message }) => progress.add(message) };
    try {
      if (roll >= 85) {
        const uri = `ledger://${key}`;
        assert.equal((await client.readResource({ uri }, options)).contents[0].text, uri);
        return { ending: "read" };
      }
      const values = payment(key, random);
      const { content } = await client.callTool({ name: "pay", arguments: values }, options);
      assert.deepEqual([content[0].text, content[1].text.length], [key, values.padding]);
      assert.ok(progress.size === 0 || (progress.size === 1 && progress.has(key)), "another call's progress");
      return { ending: "paid" };
    } catch (error) {
      if (signal && error === signal.reason) return { ending: "aborted" };
      if (!["network", "http", timeout && "timeout"].includes(error.kind)) throw error;
      return { ending: error.kind, error, text: error.message };
    }
  }
  return {
    call,
    countTools: async () => (await client.listTools()).tools.length,
    close: () => client.close(),
  };
}

/** A model's calls, of which the user stops some, while the app reconnects and removes the server. */
async function hostRoute(url, clientOptions) {
  const host = await createHost({ servers: { ledger: { url } }, approve: () => true, clientOptions });
  await host.tools("anthropic");
  const CHANGES = [
    () => host.reconnect("ledger"),
    () => host.removeServer("ledger").then(() => host.addServer("ledger", { url })),
  ];
  let changed = Promise.resolve();
  async function call(key, random) {
    if (key % CALLS_PER_RECONNECT === CALLS_PER_RECONNECT - 1) {
      changed = changed.then(CHANGES[Math.floor(key / CALLS_PER_RECONNECT) % 2]);
    }
    const stopsAfter = random.below(100) < 3 ? random.below(30) : undefined;
    let last;
    function onCall(state) {
      if (!last && stopsAfter !== undefined) sleep(stopsAfter).then(() => state.cancel());
      last = state;
    }
    const turn = turnOf("anthropic", [["ledger__pay", payment(key, random)]]);
    const [{ content }] = await host.runToolCalls("anthropic", turn, { onCall });
    const text = content[0].content.map((block) => block.text).join("\n");
    if (!content[0].is_error) {
      assert.equal(text.match(/^\d+/)?.[0], key);
      return { ending: "paid" };
    }
    await changed;
    return { ending: last.error?.kind ?? last.outcome, error: last.error, text };
  }
  async function countTools() {
    await changed;
    await host.reconnect("ledger");
    return host.catalogue().length;
  }
  return { call, countTools, close: () => host.close() };
}

/** Each takes the addresses that the backend's `start` gives. */
export const ROUTES = {
  "a client": ({ server }) => clientRoute(server),
  "a client and the relay": ({ server, relay }) => clientRoute(server, { fetch: relayFetch(relay) }),
  "a host": ({ server }) => hostRoute(server),
  "a host and the relay": ({ server, relay }) => hostRoute(server, { fetch: relayFetch(relay) }),
};
