// What a user does while the page waits, or while another tab works.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveModel } from "./support/models.mjs";
import { says } from "./support/plain-server.mjs";
import {
  addPlain,
  answer,
  button,
  callCard,
  chooseModel,
  messageBox,
  openSecondTab,
  reload,
  say,
  sees,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { chatWith } = await useSite();

test("Stop ends a turn that still waits for the model's library", async (t) => {
  const { page, model } = await chatWith(t, []);
  await reload(page);
  await page.route(/openai-chat.*\.js$/, () => {});
  await say(page, "Hi");
  await button(page.locator(".composer"), "Stop").click();
  await sees(page, "Stopped.");
  await sees(page, "Continue");
  assert.deepEqual(model.requests, []);
});

/** A turn whose call runs until `finish()`. */
async function duringCall(t) {
  const { page, model } = await chatWith(t, [{ calls: [[/slow/, {}]] }]);
  const { promise: finished, resolve: finish } = Promise.withResolvers();
  await addPlain(t, page, { slow: () => finished.then(says("receipt 77")) });
  await say(page, "Go");
  await answer(page, "slow", "Allow once");
  await button(callCard(page, "slow"), "Stop").waitFor();
  return { page, model, finish };
}

test("a model that is chosen while a call runs gets its result, and the earlier one does not", async (t) => {
  const { page, model, finish } = await duringCall(t);
  const next = await serveModel(t, "anthropic", [{ text: "Taken over." }]);
  await chooseModel(page, next);
  finish();
  await sees(page, "Taken over.");
  assert.match(next.requests[0].source, /receipt 77/);
  assert.equal(model.requests.length, 1);
});

test("a model that is forgotten while a call runs is not asked again", async (t) => {
  const { page, model, finish } = await duringCall(t);
  await page.locator(".composer .tag").click();
  await button(page, "Forget model and key").click();
  finish();
  await sees(page, "Paused until you choose a model.");
  assert.equal(model.requests.length, 1);
});

test("History opens what another tab has added to the conversation that is open", async (t) => {
  const { page, sent } = await chatWith(t, [{ text: "Begun." }, { text: "In two." }, { text: "In one." }]);
  async function reopen(tab) {
    await button(tab, "History").click();
    await tab.locator(".conversations .lines").click();
  }
  await say(page, "Start");
  await sees(page, "Begun.");
  await turnEnded(page);
  const other = await openSecondTab(page);
  await reopen(other);
  await sees(other, "Begun.");
  await say(other, "More");
  await sees(other, "In two.");
  await turnEnded(other);
  await reopen(page);
  await sees(page, "In two.");
  await say(page, "Last");
  await sees(page, "In one.");
  await turnEnded(page);
  assert.match(sent(2), /In two/);
  await button(page, "History").click();
  assert.equal(await page.locator(".conversations .lines").count(), 1);
});

test("a draft outlives a reload, though another tab has sent a first message meanwhile", async (t) => {
  const { page } = await chatWith(t, [{ text: "Hello." }]);
  const other = await openSecondTab(page);
  await messageBox(page).fill("A long thought");
  await say(other, "Hi");
  await sees(other, "Hello.");
  await reload(page);
  assert.equal(await messageBox(page).inputValue(), "A long thought");
});
