// Unusual ways to put a reply on the wire.
import assert from "node:assert/strict";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { otherTools, textResult } from "./mock/features.mjs";
import { call, EVERY_WIRE, STREAMABLE, scenario, sleep, textOf, theme, until } from "./scenario.mjs";

const TEXT = "é世界🦀\u2028 data: \ufeff";
const JSON_TYPE = { "content-type": "application/json" };

const EVENTS = {
  "lines that end in CR": (json) => `event: message\rdata: ${json}\r\r`,
  "mixed line ends": (json) => `: a\r\n\r\n: b\r\rdata: ${json}\r\n\n`,
  "no space after the colon": (json) => `event:message\ndata:${json}\n\n`,
  "the type after the data": (json) => `data: {}\nevent: ping\n\ndata: ${json}\nevent: message\n\n`,
  "an empty type": (json) => `event:\ndata: ${json}\n\n`,
  "pretty-printed data": (json) =>
    `data: ${JSON.stringify(JSON.parse(json), null, 2).replaceAll("\n", "\ndata: ")}\n\n`,
  "data that is not JSON first": (json) => `data: keep-alive\n\ndata: [DONE]\n\ndata\n\ndata: ${json}\n\n`,
  "odd ids and retries": (json) =>
    `id: é世\0\nretry: soon\n\nretry: ${"9".repeat(30)}\nid\ndata: ${json}\n\n`,
  "a megabyte of comments": (json) => `${": wait\n".repeat(150_000)}data: ${json}\n\n`,
};

const BODIES = {
  "a stream with a byte order mark": (x, json) => x.startStream().write(`\ufeffdata: ${json}\n\n`).end(),
  "a stream that ends without the blank line": (x, json) => x.startStream().write(`data: ${json}\n`).end(),
  "a stream typed in capitals": (x, json) =>
    x.startStream("Text/Event-Stream;Charset=UTF-8").write(`data: ${json}\n\n`).end(),
  "JSON with a byte order mark and blank lines": (x, json) =>
    x.send(200, JSON_TYPE, `\ufeff\r\n${json}\r\n\r\n`),
  "JSON with a charset": (x, json) =>
    x.send(200, { "content-type": "Application/JSON; charset=utf-8" }, json),
  "JSON typed as plain text": (x, json) => x.send(200, { "content-type": "text/plain" }, json),
  "JSON with no type": (x, json) => x.send(200, {}, json),
  "JSON under a 201": (x, json) => x.send(201, JSON_TYPE, json),
  "JSON in gzip": (x, json) => x.send(200, { ...JSON_TYPE, "content-encoding": "gzip" }, gzipSync(json)),
  "a stream in brotli": (x, json) =>
    x.send(
      200,
      { "content-type": "text/event-stream", "content-encoding": "br" },
      brotliCompressSync(`data: ${json}\n\n`),
    ),
};

function reads(name, wires, write) {
  const script = otherTools((x) => write(x, JSON.stringify(x.envelope(textResult(TEXT)))));
  scenario(name, wires, script, async ({ open, server }) => {
    assert.equal(textOf(await call(await open(), "odd")), TEXT);
    await until(() => !server.stillOpen("tools/call"));
  });
}

theme("a reply is read from", () => {
  // These streams stay open, so the client must neither wait for the end nor keep the connection.
  for (const [name, frame] of Object.entries(EVENTS))
    reads(name, EVERY_WIRE, (x, json) => x.startStream().write(frame(json)));
  for (const [name, write] of Object.entries(BODIES)) reads(name, STREAMABLE, write);

  reads("one byte at a time", EVERY_WIRE, async (x, json) => {
    x.startStream();
    for (const byte of Buffer.from(`data: ${json}\r\n\r\n`)) await sleep(1, x.write(Buffer.of(byte)));
  });
});
