import assert from "node:assert/strict";
import { test } from "node:test";
import { PROVIDERS, serveModel } from "./support/models.mjs";
import {
  answer,
  assertAccessible,
  button,
  callCard,
  chooseModel,
  examplesConnected,
  explore,
  say,
  sees,
  stored,
  useSite,
} from "./support/site.mjs";

const { chatWith } = await useSite();

for (const provider of PROVIDERS) {
  test(`${provider}: a turn with an approved tool and a refused one, then sampling`, async (t) => {
    const turns = [
      {
        text: "Let me see.",
        calls: [
          [/modern.*add/, { a: 4000, b: 321 }],
          [/legacy.*add/, { a: 7000, b: 654 }],
        ],
      },
      { text: "It is **4321**." },
      { text: "Salt on the wind" },
    ];
    const { page, model, sent } = await chatWith(t, turns, provider, { key: "secret-key" });
    const keyWentTo = new Set();
    page.on("request", (request) => {
      if (JSON.stringify([request.url(), request.headers(), request.postData()]).includes("secret-key")) {
        keyWentTo.add(new URL(request.url()).origin);
      }
    });
    await say(page, "Add these");
    const approval = (server) => page.getByRole("dialog", { name: server });
    await sees(approval("modern"), '"a": 4000');
    await button(approval("modern"), "Allow once").click();
    await button(approval("legacy"), "Deny").click();
    await page.locator(".markdown strong", { hasText: "4321" }).waitFor();
    assert.match(await callCard(page, "Add").nth(0).innerText(), /Done.*4321/s);
    assert.match(await callCard(page, "Add").nth(1).innerText(), /Denied/);
    assert.match(sent(1), /Add these.*4321/);
    assert.doesNotMatch(sent(1), /7654/);
    if (provider === "gemini") assert.match(sent(1), /"thoughtSignature":"c2lnbmVk"/);

    await explore(page, "Tools", "Write a haiku");
    for (const label of ["Run", "Ask the model", "Send reply"]) await button(page, label).click();
    await sees(callCard(page, "Write a haiku"), "Salt on the wind");
    assert.match(sent(2), /haiku about the sea/);
    assert.doesNotMatch(sent(2), /Add these/);

    assert.ok(model.requests.every(({ key }) => key.endsWith("secret-key")));
    assert.deepEqual([...keyWentTo], [new URL(model.url).origin]);
    assert.doesNotMatch(await stored(page), /secret-key/);
  });
}

test("text shows as it streams, and a stopped turn leaves a conversation that can go on", async (t) => {
  const turns = [
    { text: "Once upon a time", hold: true },
    { calls: [[/count_down/, { seconds: 600 }]] },
    { calls: [[/add/, { a: 1, b: 2 }]], reason: "length" },
    { text: "Still here." },
  ];
  const { page, model, sent } = await chatWith(t, turns);
  await say(page, "A story");
  await sees(page, "Once upon a time");
  await button(page, "Stop").click();
  await say(page, "Count");
  await button(page, "Allow once").click();
  const card = callCard(page, "Count down");
  await card.locator("progress[max='2400']").waitFor();
  await assertAccessible(page);
  await button(card, "Stop").click();
  await sees(card, "Stopped");
  await say(page, "Add");
  await sees(page, "cut off at the model's token limit");
  await say(page, "Hello?");
  await sees(page, "Still here.");
  assert.match(sent(3), /Once upon a time/);
  assert.match(sent(3), /count_down.*stopped/);
  assert.equal(model.requests[3].key, undefined);
});

test("an app in the chat calls through approval, and tells the model its state", async (t) => {
  const turns = [{ calls: [[/legacy.*roll_dice/, { count: 3 }]] }, { text: "Rolled." }, { text: "Noted." }];
  const { page, sent } = await chatWith(t, turns);
  await say(page, "Roll");
  await button(page, "Allow once").click();
  const app = page.frameLocator("iframe").frameLocator("iframe");
  await sees(app, /Total: \d+/);
  assert.equal(await app.getByRole("img").count(), 3);
  await button(app, "Roll again").click();
  await button(page, "Deny").click();
  await app.getByText("Total").waitFor({ state: "detached" });
  await button(app, "Roll again").click();
  await button(page, "Always allow").click();
  const total = (await app.getByText("Total").textContent()).replace("Total: ", "");
  // Messages arrive in order, so once a ping is answered the page has the app's report.
  await app.locator("body").evaluate(() => {
    parent.postMessage({ jsonrpc: "2.0", id: "last", method: "ping" }, "*");
    return new Promise((resolve) =>
      addEventListener("message", ({ data }) => data.id === "last" && resolve()),
    );
  });
  await page.locator(".composer .attachment").waitFor();
  await say(page, "And now?");
  await sees(page, "Noted.");
  assert.match(sent(2), new RegExp(`reports its state.*total\\W+${total}\\b`));
  await page.getByRole("log").getByText("State of the app from legacy").click();
  await sees(page.getByRole("log"), `"total":${total}`);
});

test("an app in Explore tells the model nothing", async (t) => {
  const { page, sent } = await chatWith(t, [{ text: "Hello." }]);
  await explore(page, "Tools", "Roll dice");
  await button(page, "Run").click();
  const app = page.frameLocator("iframe").frameLocator("iframe");
  await sees(app, /Total: \d+/);
  await button(app, "Roll again").click();
  await button(page, "Allow once").click();
  await button(page, "Messages").click();
  await page
    .locator(".traffic summary", { hasText: /tools\/call\s*result/ })
    .nth(1)
    .waitFor();
  await button(page, "Chat").click();
  await say(page, "Hi");
  await sees(page, "Hello.");
  assert.equal(sent(0), '[{"role":"user","content":"Hi"}]');
});

test("a failure names its cause and can be retried, and a redirect does not get the key", async (t) => {
  const elsewhere = await serveModel(t, "anthropic", []);
  const redirect = { status: 307, headers: { location: `${elsewhere.url}/v1/messages` } };
  const turns = [{ status: 401, text: "Bad key" }, redirect, redirect, redirect, { text: "Hello." }];
  const { page, sent } = await chatWith(t, turns, "anthropic", { key: "secret-key" });
  await say(page, "Hi");
  await sees(page, /key is missing or was refused.*Bad key/);
  await button(page, "Try again").click();
  await sees(page, /Could not reach.*CORS/);
  await button(page, "Try again").click();
  await sees(page, "Hello.");
  assert.equal(sent(-1).match(/"Hi"/g).length, 1);
  assert.deepEqual(elsewhere.requests, []);
});

test("a key is stored only on request, and does not follow to another address", async (t) => {
  const { page, model } = await chatWith(t, [{ text: "Hello." }], "openai", {
    key: "secret-key",
    remember: true,
  });
  await page.reload();
  await examplesConnected(page);
  await say(page, "Hi");
  await sees(page, "Hello.");
  assert.equal(model.requests[0].key, "Bearer secret-key");

  const next = await serveModel(t, "gemini", [{ text: "Again." }]);
  await button(page, "scripted").click();
  await page.getByRole("textbox", { name: "Address", exact: true }).fill(next.url);
  assert.equal(await page.getByLabel("API key").inputValue(), "");
  await button(page, "Forget model and key").click();
  assert.doesNotMatch(await stored(page), /secret-key/);

  await chooseModel(page, next);
  await say(page, "More");
  await sees(page, "Again.");
  const said = next.requests[0].contents.map(({ role, parts }) => `${role}: ${parts[0].text}`);
  assert.deepEqual(said, ["user: Hi", "model: Hello.", "user: More"]);
});

test("the model is offered the servers' skills, and gets one once the user allows it", async (t) => {
  const turns = [
    { calls: [[/load_skill/, { server: "modern", skill: "dice-duel" }]] },
    { text: "En garde." },
  ];
  const { page, model, sent } = await chatWith(t, turns);
  await say(page, "A duel");
  await answer(page, /load this skill\?\s*dice-duel/, "Allow once");
  await sees(page, "En garde.");
  assert.doesNotMatch(await page.getByRole("log").innerText(), /server-skills|Never make up/);
  assert.match(JSON.stringify(model.requests[0].tools), /Runs a dice duel/);
  assert.match(sent(1), /Never make up a roll/);
  assert.equal(await page.locator(".server").count(), 2);
});
