// The ways in which servers that copy Chat Completions differ from it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatChunk } from "./support/models.mjs";
import { says } from "./support/plain-server.mjs";
import { addPlain, button, expand, say, sees, serverCard, turnEnded, useSite } from "./support/site.mjs";

const { chatWith } = await useSite();

const data = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const DONE = "data: [DONE]\n\n";
const calling = (text, more) => ({
  tool_calls: [{ index: 0, id: "a", function: { name: "plain__note", arguments: text }, ...more }],
});

test("a compatible server gets its reasoning back, in the field that it came in", async (t) => {
  const adding = { thinking: "Let me think", calls: [[/modern.*add/, { a: 1, b: 2 }]] };
  const events = [chatChunk({ reasoning: "Ea" }), chatChunk({ reasoning: "sy", content: "Three." }, "stop")];
  const { page, model } = await chatWith(t, [adding, { events }, { text: "Yes." }]);
  await say(page, "Add");
  await button(page, "Allow once").click();
  await sees(page, "Three.");
  assert.equal(model.requests[1].messages[1].reasoning_content, "Let me think");
  await say(page, "Sure?");
  await sees(page, "Yes.");
  assert.deepEqual(model.requests[2].messages.at(-2), {
    role: "assistant",
    content: "Three.",
    reasoning: "Easy",
  });
});

test("text in parts, and an ending in capitals, are read as meant", async (t) => {
  const content = [
    { type: "thinking", thinking: [] },
    { type: "text", text: "In parts." },
  ];
  const { page } = await chatWith(t, [{ events: [chatChunk({ content }, "STOP")] }]);
  await say(page, "Go");
  await sees(page, "In parts.");
  await turnEnded(page);
  assert.deepEqual(await page.locator(".transcript > :not(.bubble)").allTextContents(), ["In parts."]);
});

test("loose streams of calls are read as meant", async (t) => {
  const { page, model } = await chatWith(t, []);
  const server = await addPlain(t, page, { note: says("noted") });
  const name = "plain__note";
  const piece = (more, text, named) => ({ ...more, function: { name: named, arguments: text } });
  const streams = {
    "no index": [piece({ id: "a" }, '{"n":', name), piece({}, "1}"), piece({ id: "b" }, '{"n":2}', name)],
    "no id": [piece({}, '{"n":1}', name), piece({}, '{"n":2}', name)],
    "one index": [
      piece({ index: 0, id: "a" }, '{"n":1}', name),
      piece({ index: 0, id: "b" }, { n: 2 }, name),
    ],
    "one id": [piece({ index: 0, id: "a" }, '{"n":1}', name), piece({ index: 1, id: "a" }, '{"n":2}', name)],
    "id and name in every piece": ['{"n"', ":1}", '{"n":', "2}"].map((text, position) =>
      piece({ index: position >> 1, id: `id${position >> 1}` }, text, name),
    ),
    "a call sent twice": [0, 0, 1].map((index) =>
      piece({ index, id: `id${index}` }, `{"n":${index + 1}}`, name),
    ),
  };
  for (const [label, pieces] of Object.entries(streams)) {
    const events = [
      { choices: [] },
      ...pieces.map((call) => ({ choices: [{ delta: { tool_calls: [call] } }] })),
      chatChunk(undefined, "stop"),
    ];
    model.turns.push({ events }, { text: `Read: ${label}` });
    await say(page, "Go");
    if (model.requests.length <= 1) await button(page, "Always allow").click();
    await sees(page, `Read: ${label}`);
    const ran = server.calls.splice(0).map((source) => JSON.parse(source).params.arguments.n);
    assert.deepEqual(ran.toSorted(), [1, 2], label);
    const [asked, ...results] = model.requests.at(-1).messages.slice(-3);
    const ids = asked.tool_calls.map(({ id }) => id);
    assert.equal(new Set(ids).size, 2, label);
    assert.deepEqual(
      results.map(({ tool_call_id }) => tool_call_id),
      ids,
    );
  }
});

test("without a finish_reason, a reply is whole only after [DONE] and with whole arguments", async (t) => {
  const { page, model } = await chatWith(t, []);
  const server = await addPlain(t, page, { note: says("noted") });
  const [text, call] = [{ content: "Hello" }, calling('{"n":1}')].map((delta) => data(chatChunk(delta)));
  const usage = data({ choices: [], usage: {} }) + data({ choices: null });
  const noise = `: OPENROUTER PROCESSING\n\nevent: ping\ndata: alive\n\ndata:\n\n`;
  const rows = [
    [text + DONE, true],
    [noise + text + usage + DONE.trim(), true],
    [`${text}${DONE}data: more\n\n`.replaceAll("\n", "\r\n"), true],
    [JSON.stringify({ choices: [{ message: { content: "Hello" } }] }, null, 2), true],
    [text, false],
    [text + call + usage, false],
    [text + data(chatChunk(calling('{"n":'))) + DONE, false],
    [text + data(chatChunk(calling(""))) + DONE, false],
    [text + call + data(chatChunk({}, "error")) + DONE, false],
  ];
  for (const [raw, isWhole] of rows) {
    model.turns.push({ raw });
    await say(page, "Go");
    await sees(page, "Hello");
    await turnEnded(page);
    const shown = await page.locator(".transcript > :not(.bubble)").allTextContents();
    assert.deepEqual(
      shown,
      isWhole ? ["Hello"] : ["Hello", "The reply broke off before its end.", "Continue"],
      raw,
    );
    await button(page, "New chat").click();
  }
  model.turns.push(
    { raw: call + DONE },
    { raw: data(chatChunk(calling(""), "tool_calls")) },
    { text: "Noted." },
  );
  await say(page, "Go");
  await button(page, "Always allow").click();
  await sees(page, "Noted.");
  assert.deepEqual(
    server.calls.map((source) => JSON.parse(source).params.arguments),
    [{ n: 1 }, {}],
  );
});

test("an error within a 200 response is shown in the server's words, though [DONE] follows", async (t) => {
  const { page, model } = await chatWith(t, []);
  const streams = {
    field: (message) => `error: ${JSON.stringify({ code: 500, message })}\n\n${DONE}`,
    event: (message) => `event: error\ndata: ${message}\n\n${DONE}`,
    chunk: (message) => data({ error: { message } }) + DONE,
    text: (message) => data({ error: message }) + DONE,
    object: (message) => data({ object: "error", message }) + DONE,
    choice: (message) => data({ choices: [{ error: { message }, finish_reason: "error" }] }) + DONE,
    body: (message) => JSON.stringify({ error: message }),
  };
  for (const [label, stream] of Object.entries(streams)) {
    model.turns.push({ raw: stream(`Too long (${label})`) });
    await say(page, "Go");
    await sees(page.getByRole("alert"), `It said: Too long (${label})`);
  }
});

test("signed thinking goes back whole, and Claude's only while the tools stay the same", async (t) => {
  const claude = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };
  const gemini = { type: "reasoning.encrypted", format: "google-gemini-v1", index: 0 };
  const signature = { extra_content: { google: { thought_signature: "c2ln" } } };
  const thinking = (details, last) => ({
    events: [...details.map((detail) => chatChunk({ reasoning_details: [detail] })), chatChunk(last, "stop")],
  });
  const pieces = [{ text: "Let", signature: "" }, { text: " me" }, { signature: "one" }, { text: "Next" }];
  const sealed = ["x", "y"].map((data) => ({ ...gemini, data }));
  const { page, model } = await chatWith(t, [
    thinking(
      pieces.map((piece) => ({ ...claude, ...piece })),
      calling("{}"),
    ),
    thinking(sealed, calling("{}", signature)),
    thinking([], { content: "Noted.", ...signature }),
    { text: "Fewer." },
  ]);
  await addPlain(t, page, { note: says("noted") });
  await say(page, "Go");
  await button(page, "Always allow").click();
  await sees(page, "Noted.");
  const replies = () => model.requests.at(-1).messages.filter(({ role }) => role === "assistant");
  const blocks = [
    { ...claude, text: "Let me", signature: "one" },
    { ...claude, text: "Next" },
  ];
  assert.deepEqual(
    replies().map((reply) => reply.reasoning_details),
    [blocks, sealed],
  );
  assert.deepEqual(replies()[1].tool_calls[0].extra_content, signature.extra_content);

  await expand(serverCard(page, "modern"));
  await serverCard(page, "modern").getByRole("switch", { name: "Roll dice" }).click();
  await say(page, "Again");
  await sees(page, "Fewer.");
  assert.deepEqual(
    replies().map((reply) => reply.reasoning_details),
    [undefined, sealed, undefined],
  );
  assert.deepEqual(replies()[2].extra_content, signature.extra_content);
});
