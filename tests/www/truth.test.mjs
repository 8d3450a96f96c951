// What the page says is true. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { neverAnswers, PIXEL, says, servePlain } from "./support/plain-server.mjs";
import {
  addPlain,
  addServer,
  answer,
  button,
  callCard,
  explore,
  goTo,
  messageBox,
  openSecondTab,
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

test("a second tab shows a running call as running, follows it, and says when its page has gone", async (t) => {
  const turns = [{ calls: [[/slow/, {}]] }, { text: "Paid.", calls: [[/hang/, {}]] }];
  const { page } = await chatWith(t, turns);
  const { promise: finished, resolve: finish } = Promise.withResolvers();
  await addPlain(t, page, { slow: () => finished.then(says("receipt 77")), hang: neverAnswers });
  await say(page, "Go");
  await answer(page, "slow", "Allow once");
  await storedOnce(page, "running");
  const other = await openSecondTab(page);
  await reopen(other, "Go");
  await sees(callCard(other, "slow"), "Running");
  await sees(other, "going on in another tab");
  await messageBox(other).fill("Me too");
  assert.ok(await button(other, "Send").isDisabled());
  finish();
  await sees(callCard(other, "slow"), "receipt 77");
  await answer(page, "hang", "Allow once");
  await sees(callCard(other, "hang"), "Running");
  await page.close();
  await sees(callCard(other, "hang"), "The page was closed");
  await button(other, "Continue").waitFor();
});

test("an image is blamed only by a service that blames it, and can be given again", async (t) => {
  const provisioned = { status: 429, text: "Provisioned throughput exceeded" };
  const turns = [
    { calls: [[/photo/, {}]] },
    { status: 400, text: "Try later" },
    provisioned,
    provisioned,
    provisioned,
  ];
  const { page, model, sent } = await chatWith(t, turns);
  await addPlain(t, page, { photo: () => ({ content: [PIXEL] }) });
  await say(page, "Look");
  await button(page, "Allow once").click();
  await sees(page, "Try later");
  await button(page, "Try again").click();
  await sees(page, "Provisioned");
  assert.ok(model.requests.slice(1).every(({ source }) => source.includes(PIXEL.data)));

  model.turns.push(
    { status: 400, text: "image_url is not supported" },
    { text: "Blind." },
    { text: "A dot." },
  );
  await button(page, "Try again").click();
  await sees(page, "refused an image");
  await button(page, "Give the model everything again").click();
  await say(page, "And now?");
  await sees(page, "A dot.");
  assert.deepEqual(
    [-2, -1].map((index) => sent(index).includes(PIXEL.data)),
    [false, true],
  );
});

test("when nothing was sent, the page says that, and why", async (t) => {
  const { page, model } = await chatWith(t, [], "openai", { key: "key", remember: true });
  await page.context().setOffline(true);
  await say(page, "Hi");
  await sees(page.getByRole("alert"), "This device is offline");
  await page.context().setOffline(false);
  await reload(page);
  await page.context().setOffline(true);
  await button(page, "Continue").click();
  await sees(page.getByRole("alert"), /Nothing was sent.*online/);
  await page.context().setOffline(false);
  // As release 0.2.0 stored a key that was pasted with a zero-width space.
  await page.evaluate(() => {
    localStorage["mcp-chat"] = localStorage["mcp-chat"].replace('"key":"key"', '"key":"k\u200bey"');
  });
  await reload(page);
  await button(page, "Continue").click();
  await sees(page.getByRole("alert"), /Nothing was sent.*invisible/);
  assert.deepEqual(model.requests, []);
});

test("a denied skill and a declined sampling request are not called failures", async (t) => {
  const turns = [
    { calls: [[/load_skill/, { server: "modern", skill: "dice-duel" }]] },
    { text: "As you wish." },
  ];
  const { page } = await chatWith(t, turns);
  await say(page, "A duel");
  await button(page, "Deny").click();
  await sees(page, "As you wish.");
  await turnEnded(page);
  await reload(page);
  await sees(page.getByRole("article"), "Denied");
  for (const server of [0, 1]) {
    await explore(page, "Tools", "Write a haiku", server);
    await button(page, "Run").click();
    await button(page, "Decline").click();
    await sees(callCard(page, "Write a haiku"), "Declined");
  }
});

test("a session header that CORS hides is named", async (t) => {
  const server = await servePlain(t, {});
  server.refuse = (_, method) =>
    method !== "initialize" && [400, "Bad Request: No valid session ID provided"];
  const page = await open(t);
  await addServer(page, "hidden", server.url);
  const problem = serverCard(page, "hidden").getByRole("alert");
  await sees(problem, /mcp-session-id.*Expose-Headers/);
  assert.doesNotMatch(await problem.innerText(), /can allow/);
  await button(problem, "Use the relay").waitFor();
});

test("Messages gives a refusal's reason and takes no probe for a fault, and Refresh lists again", async (t) => {
  const tools = { greet: says("Hello") };
  const server = await servePlain(t, tools);
  const page = await open(t);
  await addServer(page, "plain", server.url, { headers: { "X-Key": "hunter2" } });
  await sees(serverCard(page, "plain"), "1 tool");
  tools.wave = says("Bye");
  await pressOnCard(page, "plain", "Refresh");
  await sees(serverCard(page, "plain"), "2 tools");
  await goTo(page, "Messages");
  await sees(page.locator(".traffic"), "not offered");
  assert.deepEqual(await page.locator(".traffic :is(.failure, .error)").allTextContents(), []);

  server.refuse = (_, method) => method === "tools/call" && [402, "The plan of hunter2 has run out"];
  await explore(page, "Tools", "greet");
  await button(page, "Run").click();
  await sees(callCard(page, "greet"), "402");
  await goTo(page, "Messages");
  const refusal = page.locator(".traffic details", { hasText: "HTTP 402" }).last();
  await refusal.click();
  await sees(refusal, "The plan of ••• has run out");
});
