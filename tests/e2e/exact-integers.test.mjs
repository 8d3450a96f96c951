// An integer that a double would change keeps its digits, from a server's text to the app and back.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { describe, it } from "node:test";
import { inspect } from "node:util";
import { streamTransport, validate } from "mcp-wasm-client";
import { createHost } from "mcp-wasm-client/host";
import { stdio } from "mcp-wasm-client/node";
import { parse, stringify } from "../../src/js/exact_numbers.js";
import { ID, longIds } from "../servers/long-ids.mjs";
import { listen } from "../support/listen.mjs";
import { seeded } from "../support/seeded.mjs";
import { failure, textOf } from "./support/helpers.mjs";
import { connected, serving } from "./support/session.mjs";

const PROGRAM = `
  import { createInterface } from "node:readline";
  import { longIds } from ${JSON.stringify(import.meta.resolve("../servers/long-ids.mjs"))};
  createInterface({ input: process.stdin }).on("line", longIds(console.log));`;

function overStreams() {
  let output;
  const readable = new ReadableStream({ start: (controller) => (output = controller) });
  const receive = longIds((line) => output.enqueue(Buffer.from(`${line}\n`)));
  const writable = new WritableStream({ write: (bytes) => receive(`${Buffer.from(bytes)}`) });
  return streamTransport({ readable, writable });
}

const overHttp = (type, frame) => async (t) => {
  const answer = async (request, response) => {
    const body = await text(request);
    if (!body.includes('"id"')) return response.writeHead(body ? 202 : 405).end();
    longIds((line) => response.setHeader("content-type", type).end(frame(line)))(body);
  };
  return (await serving(t, listen(answer))).origin;
};

const TARGETS = {
  "a JSON reply": overHttp("application/json", (line) => line),
  "an event stream": overHttp("text/event-stream", (line) => `data: ${line}\n\n`),
  stdio: () => stdio({ command: process.execPath, args: ["--input-type=module", "-e", PROGRAM] }),
  streams: overStreams,
};

function withoutRawJson(t) {
  const { rawJSON, isRawJSON } = JSON;
  t.after(() => Object.assign(JSON, { rawJSON, isRawJSON }));
  Object.assign(JSON, { rawJSON: undefined, isRawJSON: undefined });
}

describe("an id comes and goes with every digit", () => {
  for (const [name, target] of Object.entries(TARGETS)) {
    for (const hasRawJson of [true, false]) {
      it(hasRawJson ? name : `${name}, without JSON.rawJSON`, async (t) => {
        if (!hasRawJson) withoutRawJson(t);
        const client = await connected(t, await target(t));
        await client.listTools();
        const { id } = (await client.callTool({ name: "find" })).structuredContent;
        assert.ok(id instanceof Number);
        assert.deepEqual([`${id}`, inspect(id), id.toString(16)], [ID, ID, BigInt(ID).toString(16)]);
        assert.equal(id + 1, Number(ID) + 1);
        assert.equal(JSON.stringify(id), hasRawJson ? ID : `"${ID}"`);
        const sent = textOf(await client.callTool({ name: "find", arguments: { id, big: BigInt(ID), ID } }));
        assert.ok(sent.includes(`{"id":${ID},"big":${ID},"ID":"${ID}"}`), sent);
      });
    }
  }
});

it("a notification, a form's default and its answer keep their digits", async (t) => {
  const seen = [];
  const client = await connected(t, overStreams(), {
    onElicitForm: () => ({ action: "accept", content: {} }),
    on: { notification: ({ params }) => seen.push(`${params.id}`) },
  });
  assert.match(textOf(await client.callTool({ name: "ask" })), new RegExp(`"content":{"id":${ID}}`));
  assert.deepEqual(seen, [ID]);
});

it("a list keeps its digits when it is given again, and a schema's error quotes them", async (t) => {
  const client = await connected(t, overStreams());
  await client.listTools();
  const { inputSchema } = (await client.listTools()).tools[0];
  assert.equal(`${inputSchema.properties.id.enum}`, ID);
  assert.deepEqual(await validate(inputSchema, { id: inputSchema.properties.id.enum[0] }), []);
  assert.match((await validate(inputSchema, { id: 1 }))[0].message, new RegExp(ID));
});

it("an exact number adds no level of nesting", async (t) => {
  const limited = (maxDepth) => connected(t, overStreams(), { limits: { maxDepth } });
  assert.equal(`${(await (await limited(5)).callTool({ name: "nest" })).a.b.c.id}`, ID);
  await failure((await limited(4)).callTool({ name: "nest" }), "limit", /nested/);
});

it("a model reads the digits, and they reach the server again", async (t) => {
  const cache = new Map();
  for (const _ of ["listed", "cached"]) {
    const host = await createHost({ servers: { s: { transport: overStreams } }, cache, approve: () => true });
    t.after(() => host.close());
    assert.ok(JSON.stringify(await host.tools("openai-chat")).includes(`"enum":[${ID}]`));
    const call = { id: "1", type: "function", function: { name: "s__find", arguments: `{"id":${ID}}` } };
    const [{ content }] = await host.runToolCalls("openai-chat", { role: "assistant", tool_calls: [call] });
    assert.ok(content.includes(`"arguments":{"id":${ID}}`) && content.endsWith(`{"id":${ID}}`), content);
    await host.close();
  }
});

describe("the parser", () => {
  it("leaves plain every number that a double holds, and every one that is no integer", () => {
    const plain =
      "[9007199254740991,9007199254740992,10000000000000000,6.022e23,0.12345678901234567890,1e400]";
    assert.deepEqual(parse(`[${ID},${plain}]`)[1], JSON.parse(plain));
  });

  it("gives back the text, whatever strings and keys stand around the numbers", () => {
    const random = seeded(22);
    const integer = () => `${random.pick(["", "-"])}1${random.several(30, () => random.below(10)).join("")}`;
    const string = () => JSON.stringify(random.several(4, () => random.pick(['"', "\\", ID, ":"])).join(""));
    const key = () => random.pick(['"__proto__"', '"rawJSON"', `"k${string().slice(1)}`]);
    const list = () => `[${random.several(3, value)}]`;
    const value = () => random.pick([integer, integer, string, list, () => `{${key()}:${value()}}`])();
    for (let run = 0; run < 2000; run++) {
      const json = value();
      assert.equal(stringify(parse(json)), json);
    }
  });

  it("reaches any depth", () => {
    let value = parse(`${"[".repeat(50_000)}${ID}${"]".repeat(50_000)}`);
    while (Array.isArray(value)) [value] = value;
    assert.equal(`${value}`, ID);
  });
});
