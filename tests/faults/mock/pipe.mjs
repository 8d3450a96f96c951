// A server behind a pair of byte streams, one message a line, as a local process would be.
import { streamTransport } from "mcp-wasm-client";
import { CAPABILITIES, SERVER_INFO, serveFeature } from "./features.mjs";

const GREETINGS = {
  legacy: ["initialize", { protocolVersion: "2025-11-25", serverInfo: SERVER_INFO }],
  modern: ["server/discover", { supportedVersions: ["2026-07-28"], ttlMs: 0, cacheScope: "private" }],
};

/**
 * `server.start` is a transport factory. `on` maps a kind of message to a handler, as in the HTTP mocks, and
 * `x.cut()` is the process's exit.
 */
export function pipe(era, on = {}) {
  const [greeting, hello] = GREETINGS[era];
  const log = [];
  const seen = (kind) => log.filter((x) => x.kind === kind);
  const server = { seen, count: (kind) => seen(kind).length, starts: 0, running: 0, serve, start };

  function serve(x) {
    if (x.kind === greeting) return x.reply({ ...hello, capabilities: CAPABILITIES });
    if (x.kind === "response" || x.kind === "subscriptions/listen" || x.id === undefined) return;
    if (["ping", "resources/subscribe", "logging/setLevel"].includes(x.kind)) return x.reply({});
    serveFeature(x);
  }

  function start() {
    server.starts++;
    server.running++;
    let output;
    const exit = () => {
      if (output) server.running--;
      output = undefined;
    };
    const write = (bytes) => output?.enqueue(Buffer.from(bytes));
    const event = (message) => write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    function cut() {
      output?.close();
      exit();
    }
    function receive(line) {
      const message = JSON.parse(line);
      const { id, method: kind = "response", params = {} } = message;
      const envelope = (result) => ({ id, result: { resultType: "complete", ...result } });
      const reply = (result) => event(envelope(result));
      const fail = (code, text) => event({ id, error: { code, message: text } });
      const x = { id, kind, params, message, write, event, cut, envelope, reply, fail };
      log.push(x);
      (on[kind] ?? serve)(x, server);
    }
    return streamTransport({
      readable: new ReadableStream({ start: (controller) => (output = controller), cancel: exit }),
      writable: new WritableStream({
        write: (bytes) => Buffer.from(bytes).toString().split("\n").filter(Boolean).forEach(receive),
        close: exit,
        abort: exit,
      }),
    });
  }
  return server;
}
