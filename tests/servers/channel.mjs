// Serving over one two-way channel: stdio, a socket, a port or a pair of streams.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { MODERN } from "./revisions.mjs";

/** Serves one revision over a transport in the SDK's shape. */
export function serveChannel(transport, revision, factory) {
  if (revision === MODERN) serveStdio(() => factory(), { transport, legacy: "reject" });
  else factory().connect(transport);
}

/** The server's end of a port or of a worker's scope. */
export function portEnd(port) {
  const transport = {
    async start() {
      port.onmessage = ({ data }) => transport.onmessage(data);
    },
    send: async (message) => port.postMessage(message),
    close: async () => port.close(),
  };
  return transport;
}

/** The server's end of a pair of byte streams, and the streams for the client. */
export function streamEnds() {
  const [up, down] = [new TextDecoderStream(), new TextEncoderStream()];
  const writer = down.writable.getWriter();
  async function read() {
    let unfinished = "";
    for await (const text of up.readable) {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop();
      for (const line of lines) transport.onmessage(JSON.parse(line));
    }
  }
  const transport = {
    async start() {
      const closed = () => transport.onclose?.();
      read().then(closed, closed);
    },
    send: (message) => writer.write(`${JSON.stringify(message)}\n`),
    close: () => writer.close().catch(() => {}),
  };
  return { transport, streams: { readable: down.readable, writable: up.writable } };
}
