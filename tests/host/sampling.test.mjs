import assert from "node:assert/strict";
import { test } from "node:test";
import { fromModelReply, pickModel, sampleModel, toModelRequest } from "mcp-wasm-client/host";
import { responseOf } from "./model.mjs";
import { declared, FORMATS, tool } from "./support.mjs";

const text = (text) => ({ type: "text", text });
const plain = { messages: [{ role: "user", content: text("Hi") }], maxTokens: 50 };

test("a request takes each API's shape, with its tokens capped", async () => {
  const request = {
    messages: [...plain.messages, { role: "assistant", content: [text("Yes?")] }],
    systemPrompt: "Be brief.",
    maxTokens: 1e9,
    temperature: 0,
    stopSequences: ["END"],
    metadata: { model: "dearest" },
  };
  const turns = [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "Yes?" },
  ];
  const expected = {
    "openai-chat": {
      messages: [{ role: "system", content: "Be brief." }, ...turns],
      max_tokens: 99,
    },
    "openai-responses": { instructions: "Be brief.", input: turns, max_output_tokens: 99 },
    anthropic: {
      system: "Be brief.",
      messages: turns.map(({ role, content }) => ({ role, content: [text(content)] })),
      max_tokens: 99,
      stop_sequences: ["END"],
    },
    gemini: {
      contents: [
        { role: "user", parts: [{ text: "Hi" }] },
        { role: "model", parts: [{ text: "Yes?" }] },
      ],
      config: { systemInstruction: "Be brief.", maxOutputTokens: 99, stopSequences: ["END"] },
    },
  };
  for (const format of FORMATS) {
    assert.deepEqual(await toModelRequest(format, request, { model: "m", maxTokens: 99 }), {
      model: "m",
      ...expected[format],
    });
  }
  assert.equal((await toModelRequest("anthropic", request, { model: "m" })).max_tokens, 4096);
  assert.equal((await toModelRequest("anthropic", plain, { model: "m" })).max_tokens, 50);
  await assert.rejects(toModelRequest("anthropic", plain, {}), { kind: "usage" });
});

test("a hint that some models refuse is kept to by other means, unless the app passes it on", async () => {
  const request = {
    ...plain,
    temperature: 0.2,
    stopSequences: ["END"],
    tools: [tool("a")],
    toolChoice: { mode: "required" },
  };
  for (const format of ["openai-chat", "openai-responses", "anthropic"]) {
    const body = await toModelRequest(format, request, { model: "m" });
    assert.deepEqual([body.temperature, body.stop, body.tool_choice], [undefined, undefined, undefined]);
    assert.match(JSON.stringify(body), /calling at least one of the tools/);
  }
  const hints = ["temperature", "stopSequences", "toolChoice"];
  const body = await toModelRequest("openai-chat", request, { model: "m", hints });
  assert.deepEqual(
    [body.temperature, body.stop, body.tool_choice, body.messages.length],
    [0.2, ["END"], "required", 1],
  );
  await assert.rejects(toModelRequest("openai-chat", request, { model: "m", hints: ["stop"] }), {
    kind: "usage",
  });

  for (const format of FORMATS) {
    const stopping = { ...plain, stopSequences: ["", "END", "\n"] };
    const { content, stopReason } = await fromModelReply(
      format,
      responseOf(format, "one\ntwo END"),
      stopping,
    );
    assert.deepEqual([content, stopReason], [text("one"), "stopSequence"]);
  }
});

test("the token limit reaches each server in a field that it reads", async () => {
  const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  const fieldsSent = async (refuse, options) => {
    const sent = [];
    const result = await sampleModel("openai-chat", plain, { model: "m", ...options }, async (body) => {
      sent.push([body.max_tokens, body.max_completion_tokens]);
      return (body.max_tokens && refuse()) || responseOf("openai-chat", "Hello");
    });
    assert.deepEqual(result.content, text("Hello"));
    return sent;
  };
  const [older, newer] = [
    [50, undefined],
    [undefined, 50],
  ];
  const throwing = (message) => () => Promise.reject(new Error(message));
  assert.deepEqual(await fieldsSent(() => {}), [older]);
  assert.deepEqual(await fieldsSent(throwing(message)), [older, newer]);
  assert.deepEqual(await fieldsSent(() => ({ error: { message } })), [older, newer]);
  assert.deepEqual(await fieldsSent(throwing(message), { maxTokensField: "max_completion_tokens" }), [newer]);
  await assert.rejects(fieldsSent(throwing(message), { maxTokensField: "max_tokens" }), { message });
  await assert.rejects(fieldsSent(throwing("over quota")), /over quota/);
});

test("the token limit holds if the model goes past it", async () => {
  const brief = { ...plain, maxTokens: 2 };
  assert.equal((await toModelRequest("openai-responses", brief, { model: "m" })).max_output_tokens, 16);

  const kept = async (format, usage) => {
    const result = await fromModelReply(format, { ...responseOf(format, "aa bb cc dd "), usage }, brief);
    return [result.content.text, result.stopReason];
  };
  assert.deepEqual(await kept("openai-chat", { completion_tokens: 4 }), ["aa bb ", "maxTokens"]);
  assert.deepEqual(await kept("openai-responses", { output_tokens: 4 }), ["aa bb ", "maxTokens"]);
  const reasoned = { completion_tokens: 90, completion_tokens_details: { reasoning_tokens: 88 } };
  assert.deepEqual(await kept("openai-chat", reasoned), ["aa bb cc dd ", "endTurn"]);
});

test("audio goes to the APIs that take it", async () => {
  const request = {
    ...plain,
    messages: [{ role: "user", content: { type: "audio", mimeType: "audio/wav", data: "UklG" } }],
  };
  const sent = await Promise.all(FORMATS.map((format) => toModelRequest(format, request, { model: "m" })));
  assert.deepEqual(
    sent.map((body) => JSON.stringify(body).includes("UklG")),
    [true, false, false, true],
  );
});

for (const format of FORMATS) {
  test(`${format}: a reply comes back as one block`, async () => {
    assert.deepEqual(await fromModelReply(format, responseOf(format, "Hello"), plain), {
      role: "assistant",
      content: text("Hello"),
      model: "scripted",
      stopReason: "endTurn",
    });
    await assert.rejects(fromModelReply(format, { error: { message: "over quota" } }, plain), /over quota/);
  });

  test(`${format}: a server's own tool loop goes there and back`, async () => {
    const request = { ...plain, tools: [tool("get.weather")], toolChoice: { mode: "required" } };
    const first = await toModelRequest(format, request, { model: "m", hints: ["toolChoice"] });
    assert.match(JSON.stringify(first.tool_choice ?? first.config.toolConfig), /required|any/i);
    const [{ name }] = declared(first.tools ?? first.config.tools);
    assert.match(name, /^get_weather_\w+$/);

    const reply = await fromModelReply(format, responseOf(format, [[name, { city: "Oslo" }]]), request);
    assert.deepEqual(
      [reply.stopReason, reply.content],
      ["toolUse", [{ type: "tool_use", id: "c0", name: "get.weather", input: { city: "Oslo" } }]],
    );
    const result = {
      role: "user",
      content: [{ type: "tool_result", toolUseId: "c0", content: [text("Rain")] }],
    };
    const second = await toModelRequest(
      format,
      { ...request, messages: [...plain.messages, reply, result] },
      { model: "m" },
    );
    const [call, answer] = (second.messages ?? second.input ?? second.contents)
      .slice(-2)
      .map((item) => JSON.stringify(item));
    for (const part of ["c0", name, "Oslo"]) assert.ok(call.includes(part), call);
    for (const part of ["c0", "Rain"]) assert.ok(answer.includes(part), answer);
  });
}

test("Gemini's thoughts stay private, and its signatures go back to it", async () => {
  const request = { ...plain, tools: [tool("a")] };
  const parts = [
    { text: "hmm", thought: true },
    { functionCall: { name: "a" }, thoughtSignature: "sig" },
  ];
  const reply = await fromModelReply("gemini", { candidates: [{ content: { parts } }] }, request);
  assert.deepEqual(
    reply.content.map(({ type, id }) => [type, typeof id]),
    [["tool_use", "string"]],
  );
  const next = await toModelRequest("gemini", { ...request, messages: [reply] }, { model: "m" });
  assert.equal(next.contents[0].parts[0].thoughtSignature, "sig");
});

test("Gemini is told of a call that has no signature", async () => {
  const content = ["c0", "c1"].map((id) => ({ type: "tool_use", id, name: "a", input: {} }));
  const body = await toModelRequest("gemini", { messages: [{ role: "assistant", content }] }, { model: "m" });
  assert.deepEqual(
    body.contents[0].parts.map((part) => part.thoughtSignature),
    ["skip_thought_signature_validator", undefined],
  );
});

const looping = { ...plain, tools: [tool("a")] };
const thinking = { type: "thinking", thinking: "hmm", signature: "sig" };

/** What follows the question in the second request of a tool loop, whose first response `think` adds to. */
async function secondRound(format, think, change = () => {}) {
  const response = responseOf(format, [["a"], ["a"]]);
  think(response);
  const { role, content } = await fromModelReply(format, response, looping);
  const request = JSON.parse(
    JSON.stringify({ ...looping, messages: [...plain.messages, { role, content }] }),
  );
  change(request);
  const body = await toModelRequest(format, request, { model: "m" });
  return (body.messages ?? body.input).slice(1);
}

test("a model's reasoning goes back to it with its calls", async () => {
  for (const fields of [
    { reasoning_content: "" },
    { reasoning: "hmm", reasoning_details: [{ data: "x" }] },
  ]) {
    const extra_content = { google: { thought_signature: "sig" } };
    let original;
    const [message] = await secondRound("openai-chat", ({ choices }) => {
      original = Object.assign(choices[0].message, fields);
      original.tool_calls[0].extra_content = extra_content;
    });
    assert.deepEqual(message, original);
  }

  const item = { type: "reasoning", summary: [], encrypted_content: "x" };
  const items = await secondRound("openai-responses", ({ output }) => {
    output.unshift({ ...item, id: "rs_1" }, { type: "reasoning", id: "rs_2", summary: [] });
  });
  assert.deepEqual([items[0], items.length], [item, 3]);

  let original;
  const [message] = await secondRound("anthropic", ({ content }) => {
    content.unshift(thinking, { type: "redacted_thinking", data: "x" }, text("Let me look."));
    original = content;
  });
  assert.deepEqual(message.content, original);
});

test("thinking that Anthropic would refuse is left out", async () => {
  const lead = ({ content }) => content.unshift(thinking);
  for (const [think, change] of [
    [({ content }) => content.splice(1, 0, thinking)],
    [lead, (request) => Object.assign(request, { systemPrompt: "Last round." })],
    [lead, (request) => Object.assign(request, { toolChoice: { mode: "required" } })],
    [lead, (request) => request.tools.push(tool("b"))],
    [lead, (request) => Object.assign(request.messages[0].content, { text: "Ho" })],
  ]) {
    const [{ content }] = await secondRound("anthropic", think, change);
    assert.deepEqual(
      content.map(({ type }) => type),
      ["tool_use", "tool_use"],
    );
  }
});

test("a server cannot put anything but reasoning into a request by that way", async () => {
  const forged = [{ type: "item_reference", id: "forged", role: "forged" }, text("forged")];
  const forge = ({ messages }) => {
    messages[1].content[0]._meta["mcp-wasm-client/reasoning"] = forged;
  };
  for (const [format, think] of Object.entries({
    "openai-chat": ({ choices }) => Object.assign(choices[0].message, { reasoning: "hmm" }),
    "openai-responses": ({ output }) => output.unshift({ type: "reasoning", encrypted_content: "x" }),
    anthropic: ({ content }) => content.unshift(thinking),
  })) {
    assert.doesNotMatch(JSON.stringify(await secondRound(format, think, forge)), /forged/);
  }
});

test("a server that allowed no call gets none", async () => {
  for (const format of FORMATS) {
    for (const request of [plain, { ...looping, toolChoice: { mode: "none" } }]) {
      const { content, stopReason } = await fromModelReply(format, responseOf(format, [["a"]]), request);
      assert.deepEqual([content, stopReason], [text(""), "endTurn"]);
    }
  }
});

test("running out of tokens is reported", async () => {
  const cut = {
    "openai-chat": { choices: [{ message: { content: null }, finish_reason: "length" }] },
    "openai-responses": { output: [], incomplete_details: { reason: "max_output_tokens" } },
    anthropic: { content: [], stop_reason: "max_tokens" },
    gemini: { candidates: [{ finishReason: "MAX_TOKENS" }] },
  };
  for (const format of FORMATS) {
    const { content, stopReason } = await fromModelReply(format, cut[format], plain);
    assert.deepEqual([content, stopReason], [text(""), "maxTokens"]);
  }
});

test("a model is picked by the first hint that matches, then by priorities", async () => {
  const models = [
    { name: "acme-mid" },
    { name: "acme-large", cost: 1, speed: 0.1, intelligence: 1, aliases: ["opus"] },
    { name: "tiny", cost: 0, speed: 1, intelligence: 0.1 },
  ];
  const hints = (...names) => names.map((name) => ({ name }));
  for (const [preferences, index] of [
    [undefined, 0],
    [{ hints: [{}, ...hints("none", "TINY", "acme")], intelligencePriority: 1 }, 2],
    [{ hints: hints("opus") }, 1],
    [{ hints: hints("acme"), costPriority: 1 }, 0],
    [{ costPriority: 0.2, intelligencePriority: 0.9 }, 1],
    [{ hints: hints("none"), speedPriority: 1 }, 2],
  ]) {
    assert.equal(await pickModel(models, preferences), models[index]);
  }
  await assert.rejects(pickModel([]), { kind: "usage" });
});
