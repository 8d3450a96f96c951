// Stopping one call, and stopping a turn from the approval dialog.
import assert from "node:assert/strict";
import { test } from "node:test";
import { neverAnswers, says } from "./support/plain-server.mjs";
import {
  addPlain,
  answer,
  button,
  callCard,
  messageBox,
  reload,
  say,
  sees,
  storedOnce,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { chatWith } = await useSite();

test("Stop in the approval dialog ends the turn, with all the dialogs that wait", async (t) => {
  const calls = Array.from({ length: 5 }, () => [/pay/, {}]);
  const { page, model, sent } = await chatWith(t, [{ calls }, { text: "As you wish." }]);
  const server = await addPlain(t, page, { pay: says("paid") });
  await say(page, "Pay");
  await answer(page, "pay", "Stop");
  await turnEnded(page);
  assert.equal(await page.getByRole("dialog").count(), 0);
  assert.equal(model.requests.length, 1);
  await say(page, "Never mind");
  await sees(page, "As you wish.");
  assert.equal(sent(1).match(/stopped/gi).length, 5);
  assert.deepEqual(server.calls, []);
});

test("the approval dialog leaves the focus with a user who is typing", async (t) => {
  const { promise: typing, resolve } = Promise.withResolvers();
  const { page } = await chatWith(t, [() => typing.then(() => ({ calls: [[/pay/, {}]] }))]);
  const server = await addPlain(t, page, { pay: says("paid") });
  await say(page, "Pay");
  await page.keyboard.type("and");
  resolve();
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type(" then some");
  assert.equal(await messageBox(page).inputValue(), "and then some");
  assert.deepEqual(server.calls, []);
});

test("Stop on one card leaves the other calls running", async (t) => {
  const calls = [
    [/hang/, {}],
    [/slow/, {}],
  ];
  const { page, model } = await chatWith(t, [{ calls }, { text: "One of two." }]);
  const { promise: released, resolve } = Promise.withResolvers();
  await addPlain(t, page, { hang: neverAnswers, slow: () => released.then(says("at last")) });
  await say(page, "Go");
  for (const tool of ["hang", "slow"]) await answer(page, tool, "Allow once");
  await button(callCard(page, "hang"), "Stop").click();
  await sees(callCard(page, "hang"), "Stopped");
  resolve();
  await sees(page, "One of two.");
  const [stopped, finished] = model.requests[1].messages.filter(({ role }) => role === "tool");
  assert.match(stopped.content, /stopped/i);
  assert.equal(finished.content, "at last");
});

test("Stop ends a turn whose call still waits for its server", { timeout: 60_000 }, async (t) => {
  const { page, sent } = await chatWith(t, [
    { text: "Paying.", calls: [[/pay/, {}]] },
    { text: "Very well." },
  ]);
  const server = await addPlain(t, page, { pay: says("paid") });
  await storedOnce(page, '\\"pay\\"');
  // The tools come from the cache, and the server never answers.
  await page.route(server.url, () => {});
  await reload(page);
  await sees(page.locator(".composer"), "19 tools");
  await say(page, "Pay");
  await sees(page, "Paying.");
  await button(page.locator(".composer"), "Stop").click();
  await say(page, "Never mind");
  await sees(page, "Very well.");
  assert.match(sent(1), /stopped/);
});
