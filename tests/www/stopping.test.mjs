// Stopping one call, and stopping a turn from the approval dialog.
import assert from "node:assert/strict";
import { test } from "node:test";
import { says } from "./support/plain-server.mjs";
import { addPlain, answer, messageBox, say, sees, turnEnded, useSite } from "./support/site.mjs";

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
