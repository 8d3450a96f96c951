import { getRequestListener } from "@hono/node-server";
import { createRelay, relayFetch } from "mcp-wasm-client/relay";
import { listen } from "../support/listen.mjs";

export const asListener = (relay) => getRequestListener(relay, { overrideGlobalObjects: false });

/** A loopback server for the length of test `t`. */
export async function serve(t, handler) {
  const server = await listen(handler);
  t.after(server.stop);
  return server;
}

/** A `fetch` through a relay on loopback. */
export async function startRelay(t, allow) {
  const { origin } = await serve(t, asListener(createRelay({ allow })));
  return relayFetch(`${origin}/relay`);
}
