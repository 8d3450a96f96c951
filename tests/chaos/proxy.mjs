// A loopback TCP proxy that cuts, splits and delays what passes through it, in both directions.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Set `proxy.port` to the server's, or to `undefined` for an outage. */
export async function chaosProxy(random) {
  const sockets = new Set();
  const proxy = { port: undefined, cuts: 0, delays: 0, calm: true };

  async function relay(from, to) {
    for await (const chunk of from) {
      const roll = proxy.calm ? 1000 : random.below(1000);
      const at = roll < 60 ? random.below(chunk.length + 1) : chunk.length;
      to.write(chunk.subarray(0, at));
      if (roll < 10) {
        proxy.cuts++;
        return roll < 5 ? to.end() : to.resetAndDestroy();
      }
      if (roll < 60) {
        proxy.delays++;
        await sleep(random.below(40));
        to.write(chunk.subarray(at));
      }
    }
    to.end();
  }

  const listener = createServer({ noDelay: true }, (near) => {
    if (!proxy.port) return near.destroy();
    const far = connect({ port: proxy.port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.on("close", () => sockets.delete(from)).on("error", () => {}));
      relay(from, to).catch(() => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  return Object.assign(proxy, {
    url: `http://127.0.0.1:${listener.address().port}/mcp`,
    dropConnections() {
      for (const socket of sockets) socket.destroy();
    },
  });
}
