// What each model API demands, and how its replies and failures are shown.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PROVIDERS, serveModel } from "./support/models.mjs";
import { says } from "./support/plain-server.mjs";
import {
  addPlain,
  answer,
  button,
  callCard,
  chooseModel,
  everythingStored,
  expand,
  messageBox,
  reload,
  say,
  sees,
  serverCard,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { open, chatWith } = await useSite();

const ADDING = { thinking: "Let me think", calls: [[/modern.*add/, { a: 1, b: 2 }]] };

async function add(page) {
  await say(page, "Add");
  await button(page, "Allow once").click();
  await sees(page, "Three.");
}

test("OpenAI gets its reasoning back, stores nothing, and can cache the conversation", async (t) => {
  const { page, model } = await chatWith(t, [ADDING, { text: "Three." }], "responses");
  await add(page);
  const [first, second] = model.requests;
  assert.deepEqual(
    second.input.map(({ type }) => type),
    [undefined, "reasoning", "message", "function_call", "function_call_output"],
  );
  assert.equal(second.input[1].encrypted_content, "Let me think");
  assert.equal(second.store, false);
  assert.ok(first.prompt_cache_key);
  assert.equal(second.prompt_cache_key, first.prompt_cache_key);
});

test("Claude gets its thinking back only while the tools stay the same", async (t) => {
  const turns = [ADDING, { text: "Three." }, { thinking: "Anew", text: "Fewer." }, { text: "Last." }];
  const { page, model, sent } = await chatWith(t, turns, "anthropic");
  await add(page);
  assert.deepEqual(model.requests[1].messages[1].content[0], {
    type: "thinking",
    thinking: "Let me think",
    signature: "signed",
  });
  assert.deepEqual(model.requests[1].cache_control, { type: "ephemeral" });

  await expand(serverCard(page, "modern"));
  await serverCard(page, "modern").getByRole("switch", { name: "Roll dice" }).click();
  await say(page, "Again");
  await sees(page, "Fewer.");
  await say(page, "More");
  await sees(page, "Last.");
  assert.equal(model.requests[2].tools.length, model.requests[1].tools.length - 1);
  assert.match(sent(2), /tool_use.*tool_result/);
  assert.doesNotMatch(sent(2), /thinking/);
  assert.ok(sent(3).startsWith(sent(2).slice(0, -1)));
  assert.match(sent(3), /Anew/);
});

for (const provider of PROVIDERS) {
  test(`${provider}: a failure is one or two plain sentences`, async (t) => {
    const { page, model } = await chatWith(t, [], provider, { key: "secret-key" });
    const html = { body: `<html>${"<p>Oops</p>".repeat(700)}`, headers: { "content-type": "text/html" } };
    const failures = [
      [{ status: 502, ...html }, /^The model's service has a fault or is busy \(HTTP 502\)\.Try/],
      [{ status: 200, ...html }, /answered with a web page/],
      [
        { status: 422, body: { detail: [{ msg: "Field required" }] } },
        /\(HTTP 422\)\. It said: Field requiredTry/,
      ],
      [{ status: 401, text: "secret-key is wrong" }, /was refused\. It said: ••• is wrongTry/],
    ];
    for (const [failure, expected] of failures) {
      // The libraries try some failures three times.
      model.turns.splice(0, 3, failure, failure, failure);
      await say(page, "Hi");
      await page.getByRole("alert").filter({ hasText: expected }).waitFor();
    }
  });
}

test("a long reply is drawn in batches, and comes out as if parsed whole", async (t) => {
  const section = (n) =>
    `## Part ${n}\n\nSome *text*\nmore\n\n1. a\n\n2. b\n\n\`\`\`\nx\n\ny\n\`\`\`\n\n| p |\n| - |\n| ${n} |\n\n`;
  const long = `${Array.from({ length: 400 }, (_, n) => section(n)).join("")}Finis`;
  const short = `[far]\n\n${section(1)}> quote\n\nTitle\n===\n\n[far]: https://example.com/\n\nOver`;
  const turns = [{ pieces: long.match(/.{1,5}/gs) }, { pieces: short.match(/.{1,3}/gs), drip: 30 }];
  const { page } = await chatWith(t, turns);
  await page.evaluate(() => {
    window.draws = 0;
    const options = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => window.draws++).observe(document.querySelector(".chat"), options);
  });
  await say(page, "Long");
  await sees(page, "Finis");
  assert.ok((await page.evaluate(() => window.draws)) < 1000, "of about 6,000 pieces");
  await say(page, "Short");
  await sees(page, /^Over$/);
  await turnEnded(page);
  const drawn = () => page.locator(".markdown").evaluateAll((all) => all.map(({ innerHTML }) => innerHTML));
  const streamed = await drawn();
  assert.match(streamed[1], /^<p dir="auto"><a href="https:\/\/example.com\/"/);
  await reload(page);
  assert.deepEqual(await drawn(), streamed);
});

test("a list is numbered as it was written, and a reply keeps its line breaks", async (t) => {
  const { page } = await chatWith(t, [{ text: "1. a\n2. b\n\nOne line\nand another\n\n7. seventh" }]);
  await say(page, "Steps");
  await sees(page, "seventh");
  assert.deepEqual(await page.locator("ol").evaluateAll((lists) => lists.map(({ start }) => start)), [1, 7]);
  assert.equal(await page.getByText("One line").innerText(), "One line\nand another");
});

test("a wide table scrolls, and breaks no amount", async (t) => {
  const row = (cell) => `|${` ${cell} |`.repeat(8)}\n`;
  const { page } = await chatWith(t, [{ text: row("Price") + row("-") + row("$1,299.50") }]);
  await page.setViewportSize({ width: 360, height: 700 });
  await say(page, "Prices");
  const lines = await page
    .getByRole("cell")
    .nth(7)
    .evaluate((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    });
  assert.equal(lines, 1);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the model dialog keeps what was typed for each provider", async (t) => {
  const page = await open(t);
  await button(page, "Choose a model").click();
  await page.getByLabel("Provider").selectOption("anthropic");
  await page.getByLabel("API key").fill("secret-key");
  await page.getByLabel("Model name").fill("claude");
  await page.getByLabel("Provider").selectOption("gemini");
  assert.equal(await page.getByLabel("API key").inputValue(), "");
  await page.getByLabel("Provider").selectOption("anthropic");
  assert.equal(await page.getByLabel("API key").inputValue(), "secret-key");
  assert.equal(await page.getByLabel("Model name").inputValue(), "claude");
});

test("after a reload, a key that was not stored is asked for before anything is sent", async (t) => {
  const { page, model } = await chatWith(t, [{ text: "Hello." }], "openai", { key: "secret-key" });
  await reload(page);
  await sees(page, "Needs its key");
  await say(page, "Hi");
  await page.getByLabel("API key").fill("secret-key");
  await button(page, "Save").click();
  assert.equal(await messageBox(page).inputValue(), "Hi");
  await button(page, "Send").click();
  await sees(page, "Hello.");
  assert.deepEqual(
    model.requests.map(({ key }) => key),
    ["Bearer secret-key"],
  );
});

test("a key in the model's address is not stored unasked", async (t) => {
  const [page, model] = await Promise.all([open(t), serveModel(t, "openai", [{ text: "Hello." }])]);
  await chooseModel(page, { ...model, url: `${model.url}/a1b2c3d4e5f6a7b8` });
  await say(page, "Hi");
  await sees(page, "Hello.");
  await turnEnded(page);
  assert.doesNotMatch(await everythingStored(page), /a1b2c3d4/);
  await reload(page);
  await sees(page, "Needs its key");
});

test("with many tools the model searches, the list never changes, and the card shows the real tool", async (t) => {
  const turns = [
    { calls: [[/search_tools/, { query: "weather" }]] },
    { calls: [[/call_tool/, { name: "plain__weather", arguments: { city: "Oslo" } }]] },
    { text: "Sunny." },
    { text: "Still sunny." },
  ];
  const { page, model, sent } = await chatWith(t, turns, "anthropic");
  const others = Array.from({ length: 30 }, (_, n) => [`other_${n}`, says("")]);
  await addPlain(t, page, { ...Object.fromEntries(others), weather: says("21 degrees") });
  await say(page, "Weather?");
  await answer(page, "Oslo", "Allow once");
  await sees(callCard(page, "weather"), "21 degrees");
  await sees(page, "Sunny.");
  assert.match(sent(1), /plain__weather/);
  await page.getByRole("switch", { name: "Use plain" }).click();
  await say(page, "And now?");
  await sees(page, "Still sunny.");
  assert.equal(model.requests[0].tools.length, 3);
  assert.deepEqual(model.requests[3].tools, model.requests[0].tools);
});
