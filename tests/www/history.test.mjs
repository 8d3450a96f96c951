// What the model is told is what happened, and a conversation can always go on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatChunk, historyIn, PROVIDERS, serveModel } from "./support/models.mjs";
import { neverAnswers, PIXEL, says } from "./support/plain-server.mjs";
import {
  addPlain,
  answer,
  button,
  callCard,
  chooseModel,
  explore,
  messageBox,
  reload,
  say,
  sees,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { open, chatWith } = await useSite();

const CUT = /cut off at the model's token limit/;
const FILTERED = /stopped by the service's content filter/;
const BROKEN = /broke off before its end/;
const EARLY_ENDS = {
  openai: { length: CUT, content_filter: FILTERED },
  responses: { max_output_tokens: CUT, content_filter: FILTERED },
  anthropic: {
    max_tokens: CUT,
    model_context_window_exceeded: CUT,
    refusal: FILTERED,
    schema_enforcement_failed: BROKEN,
  },
  gemini: { MAX_TOKENS: CUT, SAFETY: FILTERED, MALFORMED_FUNCTION_CALL: BROKEN },
};

for (const provider of PROVIDERS) {
  test(`${provider}: a reply that ends early says so, stays in the history, and runs no call`, async (t) => {
    const { page, model, sent } = await chatWith(t, [], provider);
    const server = await addPlain(t, page, { erase: says("erased") });
    const calls = [[/erase/, { folder: "/data" }]];
    const ends = Object.entries(EARLY_ENDS[provider]).map(([reason, note]) => [{ reason }, note]);
    for (const [index, [end, note]] of [...ends, [{ cut: true }, BROKEN]].entries()) {
      model.turns.push({ text: `Part ${index}`, calls, ...end });
      await say(page, "Go");
      await sees(page, `Part ${index}`);
      await turnEnded(page);
      assert.match(await page.locator(".transcript .note").nth(index).textContent(), note);
    }
    model.turns.push({ text: "The end." });
    await button(page, "Continue").click();
    await sees(page, "The end.");
    assert.match(sent(-1), /Part 0.*cut off.*Part 1.*Part 2/);
    assert.doesNotMatch(sent(-1), /erase/);
    assert.equal(historyIn(model.requests.at(-1)).at(-1).role, "user");
    assert.equal(await page.getByRole("article").count(), 0);
    assert.deepEqual(server.calls, []);
  });

  test(`${provider}: after Stop, the model hears of the denied, the finished and the stopped call`, async (t) => {
    const calls = [
      [/refuse_me/, {}],
      [/pay/, {}],
      [/hang/, {}],
    ];
    const { page, sent } = await chatWith(t, [{ calls }, { text: "Understood." }], provider);
    await addPlain(t, page, { refuse_me: says("forbidden"), pay: says("receipt 77"), hang: neverAnswers });
    await say(page, "Go");
    await answer(page, "refuse_me", "Deny");
    await answer(page, "pay", "Allow once");
    await answer(page, "hang", "Allow once");
    await sees(callCard(page, "pay"), "receipt 77");
    await sees(callCard(page, "hang"), "Running");
    await button(page.locator(".composer"), "Stop").click();
    await say(page, "What happened?");
    await sees(page, "Understood.");
    assert.match(sent(1), /refuse_me.*denied.*receipt 77.*stopped.*What happened/is);
    assert.doesNotMatch(sent(1), /forbidden|Not from the user/);
  });

  test(`${provider}: an image that the API refuses is left out from then on`, async (t) => {
    const picky = (text) => (body) =>
      JSON.stringify(body).includes("iVBOR") ? { status: 400, text: "No images" } : { text };
    const turns = [{ calls: [[/photo/, {}]] }, picky(), picky("No picture."), picky("Still fine.")];
    const { page, model, sent } = await chatWith(t, turns, provider);
    const content = [{ type: "text", text: "A cat" }, PIXEL];
    await addPlain(t, page, { photo: () => ({ content }) });
    await say(page, "Look");
    await button(page, "Allow once").click();
    await sees(page, "No picture.");
    await sees(page, "refused an image");
    await say(page, "And?");
    await sees(page, "Still fine.");
    assert.equal(model.requests.length, 4);
    assert.match(sent(3), /photo.*A cat/);
  });
}

test("the images of earlier turns count towards an API's limit, also after a reload", async (t) => {
  const turns = [99, 3].flatMap((count) => [{ calls: [[/photos/, { count }]] }, { text: `Saw ${count}.` }]);
  const { page, sent } = await chatWith(t, turns, "anthropic");
  await addPlain(t, page, { photos: ({ count }) => ({ content: Array(count).fill(PIXEL) }) });
  for (const count of [99, 3]) {
    await say(page, "Look");
    await button(page, "Allow once").click();
    await sees(page, `Saw ${count}.`);
    await turnEnded(page);
    await reload(page);
  }
  const imagesIn = (request) => sent(request).split(PIXEL.data).length - 1;
  assert.deepEqual([imagesIn(1), imagesIn(3)], [99, 100]);
});

test("arguments that stop halfway are not completed, whatever the API says of the reply", async (t) => {
  const turns = [{ calls: [[/erase/, '{"folder":"/data","only":"*.t']] }, { text: "Sorry." }];
  const { page } = await chatWith(t, turns, "anthropic");
  const server = await addPlain(t, page, { erase: says("erased") });
  await say(page, "Go");
  await sees(page, "Sorry.");
  await sees(callCard(page, "erase"), "Failed");
  assert.deepEqual(server.calls, []);
});

test("a compatible server is not sent back arguments that it could not parse", async (t) => {
  const turns = [{ calls: [[/erase/, '{"folder":"/data","only":"*.t']] }, { text: "Sorry." }];
  const { page, model } = await chatWith(t, turns);
  const server = await addPlain(t, page, { erase: says("erased") });
  await say(page, "Go");
  await sees(page, "Sorry.");
  assert.equal(model.requests[1].messages[1].tool_calls[0].function.arguments, "{}");
  assert.deepEqual(server.calls, []);
});

test("an integer that the model's library has rounded does not reach the server", async (t) => {
  const call = {
    id: "a",
    function: { name: "plain__erase", arguments: { id: JSON.rawJSON("9007199254740993") } },
  };
  const turns = [{ events: [chatChunk({ tool_calls: [call] }, "tool_calls")] }, { text: "Sorry." }];
  const { page } = await chatWith(t, turns);
  const server = await addPlain(t, page, { erase: says("erased") });
  await say(page, "Go");
  await sees(callCard(page, "erase"), "Failed");
  await sees(page, "Sorry.");
  assert.deepEqual(server.calls, []);
});

test("a message that Gemini blocks before any reply is called filtered", async (t) => {
  const { page } = await chatWith(t, [{ events: [{ promptFeedback: { blockReason: "SAFETY" } }] }], "gemini");
  await say(page, "Go");
  await sees(page, FILTERED);
});

test("after a change of API, Try again sends the calls that ran, and ends with the user's side", async (t) => {
  const turns = [
    { text: "Adding.", calls: [[/modern.*add/, { a: 4000, b: 321 }]] },
    { status: 401, text: "Bad key" },
  ];
  const { page } = await chatWith(t, turns);
  await say(page, "Add");
  await button(page, "Allow once").click();
  await sees(page, "Bad key");
  const next = await serveModel(t, "anthropic", [{ status: 401, text: "Not yet" }, { text: "Done." }]);
  await chooseModel(page, next);
  await button(page, "Try again").dblclick({ delay: 100 });
  await sees(page, "Not yet");
  assert.equal(next.requests.length, 1);
  await button(page, "Try again").click();
  await sees(page, "Done.");
  const { messages } = next.requests[1];
  assert.deepEqual(
    messages.map(({ role }) => role),
    ["user", "assistant", "user"],
  );
  assert.match(messages[2].content, /modern__add.*4321/);
});

test("a history or a message that the API refuses can be made smaller", async (t) => {
  const small = (text) => (body) =>
    JSON.stringify(body.messages).length > 5000 ? { status: 400, text: "Too long" } : { text };
  const turns = [{ calls: [[/dump/, {}]] }, small(), small("Shorter."), small(), small("Fine.")];
  const { page, model, sent } = await chatWith(t, turns);
  await addPlain(t, page, { dump: says("word ".repeat(4000)) });
  await say(page, "Dump");
  await button(page, "Allow once").click();
  await button(page, "Try with less history").click();
  await sees(page, "Shorter.");
  assert.match(sent(-1), /word word.*left out.*word word/);

  await say(page, "x".repeat(6000));
  await button(page, "Edit the message").click();
  assert.equal(await messageBox(page).inputValue(), "x".repeat(6000));
  await say(page, "Brief");
  await sees(page, "Fine.");

  model.turns.push(small(), small(), small("Room again."));
  await say(page, "y".repeat(4000));
  await button(page, "Try with less history").click();
  await turnEnded(page);
  await button(page, "Try with less history").click();
  await sees(page, "Room again.");
  assert.match(sent(-1), /^\[\{"role":"user","content":"Brief"/);
});

test("a large integer reaches the server, the page and the model whole", async (t) => {
  const turns = [{ calls: [[/order/, '{"id":12345678901234567891}']] }, { text: "Found." }, { text: "Yes." }];
  const { page, model } = await chatWith(t, turns, "anthropic");
  const result = '{"content":[],"structuredContent":{"next":9007199254740993,"small":42}}';
  const server = await addPlain(t, page, { order: () => result });
  await say(page, "Find it");
  await sees(page.locator("dialog"), "12345678901234567891");
  await button(page, "Allow once").click();
  await sees(page, "Found.");
  assert.match(server.calls[0], /"id":12345678901234567891\b/);
  await turnEnded(page);
  await reload(page);
  const card = await callCard(page, "order").textContent();
  assert.match(card, /12345678901234567891.*9007199254740993.*"small": 42/s);
  assert.doesNotMatch(card, /9007199254740992/);
  await say(page, "Sure?");
  await sees(page, "Yes.");
  assert.match(model.requests[2].source, /"input":\{"id":12345678901234567891\}/);
  assert.doesNotMatch(model.requests[2].source, /9007199254740992/);
});

test("Explore and Messages show every digit too", async (t) => {
  const page = await open(t);
  await addPlain(t, page, { order: () => '{"content":[],"structuredContent":{"id":9007199254740993}}' });
  await explore(page, "Tools", "order");
  await button(page, "Run").click();
  await sees(callCard(page, "order"), "9007199254740993");
  await button(page, "Messages").click();
  const response = page.locator(".traffic details", { hasText: /tools\/call\s*result/ });
  await response.click();
  await sees(response, "9007199254740993");
  assert.doesNotMatch(await page.locator("body").textContent(), /9007199254740992/);
});
