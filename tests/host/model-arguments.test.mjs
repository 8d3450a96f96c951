// A tool runs with the arguments that the model meant, or not at all.
import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { fromModelReply } from "mcp-wasm-client/host";
import { responseOf } from "./model.mjs";
import { FORMATS, fakeServer, hostOf, run, said, tool, turnOf } from "./support.mjs";

/** A host with the tool `s__a`. `sent` has the arguments of each call as they go over a wire. */
async function hostWith(t, properties, rest) {
  const sent = [];
  const answer = (params) => {
    sent.push(JSON.stringify(params.arguments));
    return said("done");
  };
  const inputSchema = { type: "object", properties, ...rest };
  const server = fakeServer([tool("a", { inputSchema })], { "tools/call": answer });
  return { sent, ...(await hostOf(t, { s: server })) };
}

const withReasons = (reasons, spoil) => reasons.map((reason) => (response) => spoil(response, reason));
const firstCall = (response) => response.candidates[0].content.parts[0].functionCall;

/** Ways in which each API says that a response is unfinished. The first is the token limit. */
const CUT_OFF = {
  "openai-chat": withReasons(["length", "content_filter", "error"], ({ choices }, reason) => {
    choices[0].finish_reason = reason;
  }),
  "openai-responses": [
    (response) => Object.assign(response, { incomplete_details: { reason: "max_output_tokens" } }),
    (response) => Object.assign(response, { status: "cancelled" }),
    (response) => Object.assign(response.output[0], { status: "incomplete" }),
    (response) => Object.assign(response.output[0], { status: "in_progress", arguments: "" }),
  ],
  anthropic: withReasons(
    ["max_tokens", "model_context_window_exceeded", "schema_enforcement_failed", "refusal", null],
    (response, stop_reason) => Object.assign(response, { stop_reason }),
  ),
  gemini: [
    ...withReasons(["MAX_TOKENS", "MALFORMED_FUNCTION_CALL"], ({ candidates }, reason) => {
      candidates[0].finishReason = reason;
    }),
    (response) => Object.assign(firstCall(response), { willContinue: true }),
  ],
};

for (const format of FORMATS) {
  const cutOff = (name) =>
    CUT_OFF[format].map((spoil) => {
      const response = responseOf(format, [[name, { folder: "/data" }]]);
      spoil(response);
      return response;
    });

  test(`${format}: a call that was cut off is answered, and never run`, async (t) => {
    const { host, sent, asked, audit } = await hostWith(t, {});
    for (const response of cutOff("s__a")) {
      assert.match(JSON.stringify(await host.runToolCalls(format, response)), /c0.*not run.*cut off/);
      assert.equal(audit.at(-1).outcome, "invalid-arguments");
    }
    assert.deepEqual([sent, asked], [[], []]);
    await host.runToolCalls(format, responseOf(format, [["s__a", { folder: "/data" }]]));
    assert.deepEqual(sent, ['{"folder":"/data"}']);
  });

  test(`${format}: sampling gives a server no call that was cut off`, async () => {
    const request = { messages: [], maxTokens: 9, tools: [tool("a")] };
    const results = await Promise.all(cutOff("a").map((reply) => fromModelReply(format, reply, request)));
    assert.equal(results[0].stopReason, "maxTokens");
    for (const { content, stopReason } of results) {
      assert.deepEqual(content, { type: "text", text: "" });
      assert.doesNotMatch(stopReason, /toolUse|endTurn/);
    }
  });
}

test("without the response around it, a call runs only if its JSON is whole", async (t) => {
  const { host, sent } = await hostWith(t, { only: { type: "string" } });
  const written = '{"folder":"/data","only":"*.tmp"}';
  for (const format of ["openai-chat", "openai-responses"]) {
    for (let length = 0; length < written.length; length++) {
      const results = await host.runToolCalls(format, turnOf(format, [["s__a", written.slice(0, length)]]));
      assert.match(JSON.stringify(results), /not valid JSON|cut off/);
    }
    assert.deepEqual(sent, []);
  }
  await host.runToolCalls("openai-chat", responseOf("openai-chat", [["s__a", ""]]));
  await host.runToolCalls("gemini", [{ name: "s__a" }]);
  assert.deepEqual(sent, ["{}", "{}"]);
});

test("JSON that Anthropic's SDK has mended does not run, even without the stop reason", async (t) => {
  const { host, sent } = await hostWith(t, { only: { type: "string" } });
  async function streamedContent(partial_json) {
    const events = [
      { type: "message_start", message: { role: "assistant", content: [], usage: {} } },
      { type: "content_block_start", index: 0, content_block: turnOf("anthropic", [["s__a"]]).content[0] },
      { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json } },
      { type: "content_block_stop", index: 0 },
      { type: "message_stop" },
    ];
    const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    const sdk = new Anthropic({ apiKey: "unused", fetch: async () => new Response(body) });
    return (await sdk.messages.stream({ model: "m", max_tokens: 9, messages: [] }).finalMessage()).content;
  }
  const cut = await streamedContent('{"folder":"/data","only":"*.t');
  assert.deepEqual(cut[0].input, { folder: "/data" });
  assert.match(JSON.stringify(await host.runToolCalls("anthropic", cut)), /not valid JSON/);
  for (const whole of ["", '{"only":"a"}'])
    await host.runToolCalls("anthropic", await streamedContent(whole));
  assert.deepEqual(sent, ["{}", '{"only":"a"}']);
});

test("JSON text keeps every digit, for the user and for the server", async (t) => {
  const { host, sent, asked } = await hostWith(t, { id: { type: "integer", minimum: 1 } });
  const written =
    '{"id":9007199254740993,"more":[-123456789012345678901234567890,1000000000000000000000001,6.022e+23,1.5]}';
  for (const format of FORMATS) await host.runToolCalls(format, turnOf(format, [["s__a", written]]));
  assert.deepEqual(sent, Array(4).fill(written));
  assert.equal(JSON.stringify(asked[0].arguments), written);

  const request = { messages: [], tools: [tool("a")] };
  const { content } = await fromModelReply(
    "openai-chat",
    responseOf("openai-chat", [["a", written]]),
    request,
  );
  assert.equal(JSON.stringify(content[0].input), written);
});

test("an integer that an SDK has already rounded is refused, with a way to send it", async (t) => {
  const { host, sent } = await hostWith(t, {
    ids: { type: "array", items: { type: "integer" } },
    mass: { type: "number" },
  });
  const call = async (input) =>
    JSON.stringify(await host.runToolCalls("anthropic", turnOf("anthropic", [["s__a", input]])));
  for (const rounded of [2 ** 53, -(2 ** 63), 1e24]) {
    assert.match(await call({ ids: [1, rounded] }), /not run: arguments\/ids\/1 .* as a string/);
  }
  await call({ ids: ["9007199254740993", 2 ** 53 - 1], mass: 6.022e23 });
  assert.deepEqual(sent, ['{"ids":[9007199254740993,9007199254740991],"mass":6.022e+23}']);
});

test("a value that was written as a string is parsed where no string could be meant", async (t) => {
  const integer = { type: "integer" };
  const properties = {
    tags: { type: "array", items: integer },
    limit: { anyOf: [{ $ref: "#/$defs/integer" }, { type: "null" }] },
    filter: { type: "object", additionalProperties: { type: "boolean" } },
    level: { enum: [1, 2] },
    since: { ...integer, nullable: true },
    pair: { type: "array", prefixItems: [{ type: "string" }, integer] },
    either: { type: ["string", "integer"] },
    free: {},
  };
  const { host, sent, asked } = await hostWith(t, properties, { $defs: { integer } });
  const written = {
    tags: '[1,"2"]',
    limit: "4",
    filter: '{"on":"true"}',
    level: "2",
    since: "null",
    pair: ["1", "1"],
    either: "5",
    free: "[]",
    other: "6",
  };
  const meant = {
    ...written,
    tags: [1, 2],
    limit: 4,
    filter: { on: true },
    level: 2,
    since: null,
    pair: ["1", 1],
  };
  await run(host, [["s__a", written]]);
  assert.deepEqual([asked[0].arguments, JSON.parse(sent[0])], [meant, meant]);

  for (const wrong of [{ limit: "4.5" }, { limit: "007" }, { tags: "[1," }, { tags: "1" }, { level: "3" }]) {
    assert.match((await run(host, [["s__a", wrong]]))[0], /Invalid arguments/);
  }
  await assert.rejects(host.callTool({ server: "s", name: "a", arguments: { limit: "4" } }), {
    kind: "validation",
  });
  assert.equal(sent.length, 1);
});

test("a string under patternProperties is read by the pattern that its key matches", async (t) => {
  const integer = { type: "integer" };
  const slow = "^(a+)+$";
  const { host, sent } = await hostWith(t, {
    open: { patternProperties: { "^n_": integer, "^s_": { type: "string" } } },
    rest: { patternProperties: { "^s_": { type: "string" } }, additionalProperties: integer },
    closed: { patternProperties: { [slow]: integer }, additionalProperties: false },
    unsure: { patternProperties: { [slow]: { type: "string" } }, additionalProperties: integer },
  });
  const hard = `${"a".repeat(60)}!`;
  const written = {
    open: { n_a: "1", s_a: "2", other: "3" },
    rest: { s_a: "4", other: "5" },
    closed: { aa: "6" },
    unsure: { aa: "7" },
  };
  assert.match((await run(host, [["s__a", { closed: { [hard]: "1" } }]]))[0], /Invalid arguments/);
  await run(host, [["s__a", written]]);
  assert.deepEqual(JSON.parse(sent[0]), {
    open: { n_a: 1, s_a: "2", other: "3" },
    rest: { s_a: "4", other: 5 },
    closed: { aa: 6 },
    unsure: { aa: "7" },
  });
});
