// What goes out is what JSON.stringify would write, with every digit, on every transport.

import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, it } from "node:test";
import { portTransport, streamTransport } from "mcp-wasm-client";
import { stdio } from "mcp-wasm-client/node";
import { WebSocketServer } from "ws";
import { mirror } from "../servers/mirror.mjs";
import { listen } from "../support/listen.mjs";
import { seeded } from "../support/seeded.mjs";
import { failure, textOf } from "./support/helpers.mjs";
import { connected, serving } from "./support/session.mjs";

const MIRROR_PROGRAM = `
  import { createInterface } from "node:readline";
  import { mirror } from ${JSON.stringify(import.meta.resolve("../servers/mirror.mjs"))};
  createInterface({ input: process.stdin }).on("line", mirror(console.log));`;
const EVENT_STREAM = { "content-type": "text/event-stream" };

/** Each gives connect()'s first argument, for a server that sees the very text that was sent. */
const TEXT_TARGETS = {
  async "Streamable HTTP"(t) {
    let stream;
    const receive = mirror((line) => stream.write(`data: ${line}\n\n`));
    const server = await serving(
      t,
      listen(async (request, response) => {
        const body = await text(request);
        if (/"method".*"params"/s.test(body)) stream = response.writeHead(200, EVENT_STREAM);
        else response.writeHead(body ? 202 : 405).end();
        if (body) receive(body);
      }),
    );
    return server.origin;
  },
  async "HTTP+SSE"(t) {
    let receive;
    const server = await serving(
      t,
      listen(async (request, response) => {
        if (request.method === "GET") {
          response.writeHead(200, EVENT_STREAM).write("event: endpoint\ndata: /messages\n\n");
          receive = mirror((line) => response.write(`data: ${line}\n\n`));
        } else if (request.url === "/messages") {
          receive(await text(request));
          response.writeHead(202).end();
        } else response.writeHead(405).end();
      }),
    );
    return server.origin;
  },
  async WebSocket(t) {
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    server.on("connection", (socket) =>
      socket.on(
        "message",
        mirror((line) => socket.send(line)),
      ),
    );
    await once(server, "listening");
    t.after(() => server.close());
    return `ws://127.0.0.1:${server.address().port}`;
  },
  stdio: () => stdio({ command: process.execPath, args: ["--input-type=module", "-e", MIRROR_PROGRAM] }),
  streams() {
    let output;
    const readable = new ReadableStream({ start: (controller) => (output = controller) });
    const receive = mirror((line) => output.enqueue(Buffer.from(`${line}\n`)));
    return streamTransport({
      readable,
      writable: new WritableStream({ write: (bytes) => receive(Buffer.from(bytes)) }),
    });
  },
};

/** These pass objects, which their far end writes out. */
const OBJECT_TARGETS = {
  "a transport of the app's"() {
    const receive = mirror((line) => transport.onmessage(JSON.parse(line)));
    const transport = { start() {}, close() {}, send: async (message) => receive(JSON.stringify(message)) };
    return transport;
  },
  "a port"() {
    const { port1, port2 } = new MessageChannel();
    const receive = mirror((line) => port2.postMessage(JSON.parse(line)));
    port2.on("message", (message) => receive(stringify(message)));
    return portTransport(port1);
  },
};

const stringify = (value) =>
  JSON.stringify(value, (_, part) =>
    typeof part === "bigint" || part instanceof BigInt ? JSON.rawJSON(`${part}`) : part,
  );

class Point {
  x = 1;
  get inherited() {
    return 2;
  }
}
const LEAVES = [
  ...[
    null,
    undefined,
    true,
    0,
    -0,
    1.5,
    1e21,
    2 ** 53,
    Number.NaN,
    Infinity,
    "",
    "a\n\u2028\ud800",
    Symbol("s"),
    () => {},
  ],
  ...[
    7n,
    -(2n ** 70n),
    2n ** 53n + 1n,
    Object(5n),
    Object(3),
    Object("text"),
    Object(false),
    Object(Symbol("s")),
  ],
  ...["12", "9007199254740993", "null", '"a"'].map((json) => JSON.rawJSON(json)),
  ...[new Date(0), new Date(Number.NaN), new URL("https://a.test/"), new Map([[1, 2]]), /a/, new Error("e")],
  ...[Buffer.from("ab"), new Uint8Array(2), new Point(), Array(2), { rawJSON: "1" }, { toJSON: 1 }],
  Object.assign(() => {}, { toJSON: () => "a function" }),
  Object.assign(Object.create(null), { bare: 1 }),
  Object.create({ inherited: 1 }),
  { [Symbol.toStringTag]: "Number", tagged: true },
  { toJSON: (key) => `at ${key}` },
];
// Another spelling of the same number, which a port cannot carry.
const SPELLINGS = ["1.0", "1e400", "0.1000000000000000000001", '"\\u0061"'].map((json) => JSON.rawJSON(json));

function randomValue(random, leaves, depth = 3) {
  const inner = () => randomValue(random, leaves, depth - 1);
  const entries = () =>
    random.several(4, () => [random.pick(["a", "b", "0", "__proto__", "constructor"]), inner()]);
  const converted = (value) => ({ toJSON: () => value });
  const shapes = [
    () => random.several(4, inner),
    () => Object.fromEntries(entries()),
    () => converted(inner()),
  ];
  return depth > 0 && random.below(4) ? random.pick(shapes)() : random.pick(leaves);
}

describe("arguments are what JSON.stringify writes, and a BigInt is its digits", () => {
  for (const [name, target] of Object.entries({ ...TEXT_TARGETS, ...OBJECT_TARGETS })) {
    it(name, async (t) => {
      const client = await connected(t, await target(t));
      const random = seeded(12);
      const leaves = name === "a port" ? LEAVES : [...LEAVES, ...SPELLINGS];
      for (const value of [leaves, ...Array.from({ length: 60 }, () => randomValue(random, leaves))]) {
        const sent = textOf(await client.callTool({ name: "mirror", arguments: { value } }));
        // stdio escapes this character.
        const written = sent.match(/"arguments":(.*),"_meta"/s)[1].replaceAll("\\u2028", "\u2028");
        assert.equal(written, stringify({ value }));
      }
      const cycle = {};
      cycle.cycle = cycle;
      await failure(client.callTool({ name: "mirror", arguments: cycle }), "usage", /cycle/);
    });
  }
});

describe("a server's request id is echoed exactly", () => {
  const IDS = ["0", "-1", "1.5", '"7"', '""', "9007199254740993", "-123456789012345678901234567890", "1e400"];
  for (const [name, target] of Object.entries(TEXT_TARGETS)) {
    it(name, async (t) => {
      const client = await connected(t, await target(t));
      for (const id of IDS) {
        const answer = textOf(await client.callTool({ name: "ping-back", arguments: { id } }));
        assert.equal(answer, `{"jsonrpc":"2.0","id":${id},"result":{}}`);
      }
    });
  }
});
