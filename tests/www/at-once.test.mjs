// Every action shows at once, and ends nothing else unannounced. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PROVIDERS } from "./support/models.mjs";
import { neverAnswers, says } from "./support/plain-server.mjs";
import {
  addPlain,
  answer,
  assertAccessible,
  button,
  callCard,
  explore,
  goTo,
  listed,
  PHONE,
  pressOnCard,
  reload,
  reopen,
  say,
  sees,
  serverCard,
  storedOnce,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { open, chatWith } = await useSite(PHONE);

test("Run with a server that is connecting gives one card, which waits and can be stopped", async (t) => {
  const page = await open(t);
  const server = await addPlain(t, page, { pay: says("paid") });
  await storedOnce(page, '\\"pay\\"');
  const { promise: isBack, resolve: comeBack } = Promise.withResolvers();
  await page.route(server.url, (route) => isBack.then(() => route.continue()));
  await reload(page);
  await explore(page, "Tools", "pay");
  await button(page, "Run").click();
  await sees(callCard(page, "pay"), "Waiting for the server");
  await button(callCard(page, "pay"), "Stop").click();
  await sees(callCard(page, "pay"), "Stopped");
  for (let press = 0; press < 3; press++) await button(page, "Run").press("Enter");
  await sees(callCard(page, "pay"), "Waiting for the server");
  comeBack();
  await sees(page, "paid");
  assert.deepEqual([await callCard(page, "pay").count(), server.calls.length], [2, 1]);

  await page.unroute(server.url);
  server.stop();
  await button(page, "Run").press("Enter");
  await callCard(page, "pay").nth(2).waitFor();
});

for (const provider of PROVIDERS) {
  test(`${provider}: a wait for the service shows with the time left, and so does thinking`, async (t) => {
    const limited = (seconds) => ({ status: 429, headers: { "retry-after-ms": "", "retry-after": seconds } });
    const turns = [limited(60), limited(1), { thinking: "Hmm", pieces: [], hold: true }];
    const { page, model } = await chatWith(t, turns, provider);
    await say(page, "Hi");
    await sees(page, /limiting requests.*Trying again in 5\d s/);
    await assertAccessible(page);
    await button(page, "Stop").click();
    await button(page, "Continue").click();
    await sees(page, "Thinking…");
    assert.equal(model.requests.length, 3);
  });
}

test("a turn goes on while another conversation is open, and its failure waits there", async (t) => {
  const turns = [{ calls: [[/slow/, {}]] }, { text: "About dogs." }, { status: 401, text: "Bad key" }];
  const { page, sent } = await chatWith(t, turns);
  const { promise: finished, resolve: finish } = Promise.withResolvers();
  await addPlain(t, page, { slow: () => finished.then(says("receipt 77")) });
  await say(page, "Cats");
  await answer(page, "slow", "Allow once");
  await button(page, "New chat").click();
  await say(page, "Dogs");
  await sees(page, "About dogs.");
  await goTo(page, "History");
  await sees(listed(page, "Cats"), "Replying…");
  finish();
  await sees(listed(page, "Cats"), "The reply failed.");
  await reopen(page, "Cats");
  for (const text of ["receipt 77", "Bad key"]) await sees(page, text);
  await turnEnded(page);
  assert.doesNotMatch(sent(2), /Dogs/);
});

test("a running call outlasts new settings and its tool's switch, and a new name says that it ends one", async (t) => {
  const page = await open(t);
  const { promise: finished, resolve: finish } = Promise.withResolvers();
  const server = await addPlain(t, page, {
    slow: () => finished.then(says("receipt 77")),
    hang: neverAnswers,
  });
  const card = serverCard(page, "plain");
  await explore(page, "Tools", "slow");
  await button(page, "Run").click();
  await sees(callCard(page, "slow"), "Running");
  await pressOnCard(page, "plain", "Edit");
  await page.getByLabel("Name", { exact: true }).fill("other");
  await sees(page, "Saving a new name ends it");
  await page.getByLabel("Name", { exact: true }).fill("plain");
  await page.getByLabel("Seconds to wait").fill("90");
  await button(page, "Save").click();
  await sees(card, "apply once its running call has ended");
  assert.ok(await button(card, "Refresh").isDisabled());
  await card.getByRole("switch", { name: "slow" }).click();
  await goTo(page, "Explore");
  await sees(page, "This tool is switched off.");
  await sees(callCard(page, "slow"), "Running");
  const reconnected = page.waitForRequest((request) => request.url() === server.url);
  finish();
  await reconnected;
  await sees(callCard(page, "slow"), "receipt 77");
  await goTo(page, "Servers");
  await sees(card, "1 tool");
  assert.doesNotMatch(await card.innerText(), /running call/);
});
