// Legal but unusual ways to put a reply on the wire.
import { setTimeout as sleep } from "node:timers/promises";
import { echoResult } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { echoWorks } from "../echo.mjs";

/** `write(x, json)` sends the serialised reply to tools/call. */
const framed = (name, expect, write, text) => ({
  name,
  expect,
  server: () => legacy({ on: { "tools/call": (x) => write(x, JSON.stringify(x.envelope(echoResult(x)))) } }),
  ...echoWorks(text),
});

const sse = (frame, type) => (x, json) => x.startStream(type).write(frame(json)).end();
const plain = (json) => `data: ${json}\n\n`;

async function dribble(x, json) {
  x.startStream();
  for (const byte of Buffer.from(`event: message\r\ndata: ${json}\r\n\r\n`)) {
    x.write(Buffer.of(byte));
    await sleep(byte > 127 || byte === 13 ? 15 : 1);
  }
  x.end();
}

export default [
  framed(
    "sse-crlf",
    "Reads SSE lines that end in CRLF.",
    sse((json) => `event: message\r\ndata: ${json}\r\n\r\n`),
  ),
  framed(
    "sse-comments",
    "Ignores comments, unknown fields and events of another type.",
    sse((json) => `: hi\n\nevent: ping\ndata: tick\n\ncolour: red\n:\ndata:${json}\n: bye\n\n`),
  ),
  framed(
    "sse-multi-line",
    "Joins the data lines of one event.",
    sse((json) => plain(json.replaceAll(",", ",\ndata: "))),
  ),
  framed(
    "sse-priming",
    "Skips the empty priming event.",
    sse((json) => `id: e0\ndata:\n\nid: e1\n${plain(json)}`),
  ),
  framed(
    "sse-one-byte-chunks",
    "Keeps UTF-8 and CRLF intact when they arrive a byte at a time.",
    dribble,
    "é世界🦀",
  ),
  framed(
    "type-charset",
    "Accepts a Content-Type with a charset.",
    sse(plain, "text/event-stream; charset=utf-8"),
  ),
];
