// Carries the dialogue in memory, on each wire. `tamper` has the last word on each message and response head.
import { streamTransport } from "mcp-wasm-client";
import { answer } from "./dialogue.mjs";

// Never fetched: the `fetch` option answers everything.
const SERVER_URL = "http://127.0.0.1/mcp";

const event = (json) => `data: ${json}\n\n`;
const line = (json) => `${json}\n`;

function channel() {
  let controller;
  const readable = new ReadableStream({
    start: (given) => (controller = given),
    cancel: () => (controller = undefined),
  });
  return { readable, write: (bytes) => controller?.enqueue(bytes), end: () => controller?.close() };
}

/** Writes the answers to `request`, and returns their positions. */
function say(output, isModern, request, frame, tamper) {
  const messages = answer(isModern, request);
  for (const [position, message] of Object.entries(messages)) {
    output.write(tamper.message(position, { jsonrpc: "2.0", ...message }, frame));
  }
  return Object.keys(messages);
}

const streamable = (isModern) => (tamper) => [
  SERVER_URL,
  {
    async fetch(_, { method, body }) {
      if (method !== "POST") return new Response(null, { status: 405 });
      const request = JSON.parse(body);
      const count = Object.keys(answer(isModern, request)).length;
      if (!count) return new Response(null, { status: 202 });
      const output = channel();
      const [position] = say(output, isModern, request, count > 1 ? event : String, tamper);
      if (request.method !== "subscriptions/listen") output.end();
      const headers = {
        "content-type": count > 1 ? "text/event-stream" : "application/json",
        "mcp-session-id": "one",
      };
      return new Response(output.readable, tamper.head(position, { status: 200, headers }));
    },
  },
];

function httpSse(tamper) {
  let output;
  async function fetch(url, { method = "GET", body }) {
    if (method === "GET") {
      output = channel();
      output.write(
        tamper.message(
          "endpoint",
          "/messages",
          (json) => `event: endpoint\n${event(json.replaceAll('"', ""))}`,
        ),
      );
      return new Response(
        output.readable,
        tamper.head("endpoint", { status: 200, headers: { "content-type": "text/event-stream" } }),
      );
    }
    if (String(url) === SERVER_URL) return new Response(null, { status: 405 });
    const [position] = say(output, false, JSON.parse(body), event, tamper);
    return new Response(null, tamper.head(position, { status: 202 }));
  }
  return [SERVER_URL, { fetch }];
}

const lines = (isModern) => (tamper) => [
  () => {
    const output = channel();
    const write = (bytes) => void say(output, isModern, JSON.parse(Buffer.from(bytes)), line, tamper);
    return streamTransport({ readable: output.readable, writable: new WritableStream({ write }) });
  },
  {},
];

/** Each gives the arguments of `connect()`. */
export const WIRES = {
  modern: streamable(true),
  legacy: streamable(false),
  sse: httpSse,
  "modern lines": lines(true),
  "legacy lines": lines(false),
};
