// Conversations and drafts outlive the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { neverAnswers, says } from "./support/plain-server.mjs";
import {
  addPlain,
  answer,
  assertAccessible,
  button,
  callCard,
  everythingStored,
  listed,
  messageBox,
  openSecondTab,
  reload,
  say,
  sees,
  storedOnce,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { chatWith } = await useSite();

const titles = (page) => page.locator(".conversations strong").allTextContents();

test("a reload keeps the conversation, its app and the draft, and the model's history is the same", async (t) => {
  const turns = [{ calls: [[/roll_dice/, { count: 2 }]] }, { text: "Rolled." }, { text: "Again." }];
  const { page, sent } = await chatWith(t, turns, "gemini");
  await say(page, "Roll");
  await button(page, "Allow once").click();
  await sees(page, "Rolled.");
  await turnEnded(page);
  await messageBox(page).fill("Half a thought");
  await reload(page);
  await sees(page, "Rolled.");
  await sees(page.frameLocator("iframe").frameLocator("iframe"), /Total: \d+/);
  assert.equal(await messageBox(page).inputValue(), "Half a thought");
  await button(page, "Send").click();
  await sees(page, "Again.");
  assert.ok(sent(2).startsWith(sent(1).slice(0, -1)));
  assert.match(sent(2), /Rol.*led.*Half a thought/);
});

test("New chat loses nothing; a conversation can be reopened, deleted and brought back", async (t) => {
  const turns = [{ text: "Half an answer", hold: true }, { text: "About dogs." }];
  const { page, sent } = await chatWith(t, turns);
  await say(page, "Cats");
  await sees(page, "Half an answer");
  await messageBox(page).fill("Unsent");
  await button(page, "New chat").click();
  await say(page, "Dogs");
  await sees(page, "About dogs.");
  assert.doesNotMatch(sent(1), /Cats/);
  await turnEnded(page);

  await button(page, "History").click();
  assert.deepEqual(await titles(page), ["Dogs", "Cats"]);
  await listed(page, "Cats").click();
  await sees(page, "Half an answer");
  await button(page, "Stop").click();
  await sees(page, "Stopped.");
  assert.equal(await messageBox(page).inputValue(), "Unsent");

  await button(page, "History").click();
  await button(page, "Delete: Cats").click();
  await sees(page, "was deleted");
  await assertAccessible(page);
  assert.doesNotMatch(await everythingStored(page), /Cats|Unsent/);
  await button(page, "Undo").click();
  await listed(page, "Cats").click();
  await sees(page, "Half an answer");
  assert.equal(await messageBox(page).inputValue(), "Unsent");
});

test("a reload in the middle of a turn keeps what had happened", { timeout: 60_000 }, async (t) => {
  const calls = [
    [/pay/, {}],
    [/hang/, {}],
  ];
  const turns = [{ calls }, { text: "Half an answer", hold: true }, { text: "Caught up." }];
  const { page, sent } = await chatWith(t, turns);
  const server = await addPlain(t, page, { pay: says("receipt 77"), hang: neverAnswers });
  await say(page, "Go");
  for (const tool of ["pay", "hang"]) await answer(page, tool, "Allow once");
  await storedOnce(page, "receipt 77");
  await storedOnce(page, "running");
  await reload(page);
  await sees(callCard(page, "hang"), "The page was closed while this ran");
  await button(page, "Continue").click();
  await storedOnce(page, "Half an answer");
  await reload(page);
  await sees(page, "broke off");
  await button(page, "Continue").click();
  await sees(page, "Caught up.");
  assert.match(sent(2), /receipt 77.*may have had its effect.*Half an answer/);
  assert.equal(server.calls.length, 2);
});

test("two tabs that go on with one conversation at once both keep their part", async (t) => {
  const { page } = await chatWith(t, [{ text: "Begun." }, { text: "In two." }, { text: "In one." }]);
  await say(page, "Start");
  await sees(page, "Begun.");
  await turnEnded(page);
  const other = await openSecondTab(page);
  await button(other, "History").click();
  await listed(other, "Start").click();
  // Neither hears of the other in time.
  for (const tab of [page, other])
    await tab.evaluate(() => Object.assign(BroadcastChannel.prototype, { postMessage() {} }) && 0);
  for (const [tab, reply] of [
    [other, "In two."],
    [page, "In one."],
  ]) {
    await say(tab, "More");
    await sees(tab, reply);
    await turnEnded(tab);
  }
  await Promise.all([reload(page), reload(other)]);
  await sees(page, "In one.");
  await sees(other, "In two.");
});

test("conversations of a later version are reported and left alone, and the chat still works", async (t) => {
  const { page } = await chatWith(t, [{ text: "Hello." }]);
  await page.evaluate(
    () => new Promise((resolve) => indexedDB.open("mcp-chat", 2).addEventListener("success", resolve)),
  );
  await reload(page);
  await sees(page, "Conversations cannot be read or saved");
  await say(page, "Good morning");
  await sees(page, "Hello.");
  await turnEnded(page);
  assert.doesNotMatch(await everythingStored(page), /Good morning/);
});
