// The focus is where a user without a mouse needs it next.
import assert from "node:assert/strict";
import { test } from "node:test";
import { neverAnswers } from "./support/plain-server.mjs";
import {
  addPlain,
  button,
  callCard,
  explore,
  goTo,
  hasFocus,
  messageBox,
  PHONE,
  pressOnCard,
  reload,
  say,
  sees,
  serverCard,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { open, chatWith } = await useSite();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("the message box gets the focus from each button that goes away", async (t) => {
  const turns = [
    { text: "Half", hold: true },
    { status: 401, text: "Bad key" },
  ];
  const { page } = await chatWith(t, turns);
  async function leadsToBox(control) {
    await control.press("Enter");
    await hasFocus(messageBox(page));
  }
  await say(page, "Cats");
  await sees(page, "Half");
  await leadsToBox(button(page, "Stop"));
  await leadsToBox(button(page, "Continue"));
  await sees(page, "Bad key");
  await turnEnded(page);
  await leadsToBox(button(page, "New chat"));
  await button(page, "History").click();
  await leadsToBox(page.locator(".conversations .lines"));
});

test("Explore's list is one stop for Tab, and the arrow keys move within it", async (t) => {
  const page = await open(t);
  await button(page, "Explore").click();
  await page.getByRole("searchbox").focus();
  await press(page, "Tab", "End", "Home", "ArrowDown", "Enter");
  await page.getByRole("heading", { name: "Draw a fractal" }).waitFor();
  await press(page, "Tab");
  await hasFocus(page.getByLabel("Shape"));
  await press(page, "Shift+Tab");
  await hasFocus(page.getByRole("button", { name: "Draw a fractal" }).first());
});

test("on a phone the focus follows from the list to the item, and back", async (t) => {
  const page = await open(t, { viewport: { width: 360, height: 720 } });
  await button(page, "Explore").click();
  await button(page, "Prompts").click();
  const entry = page.getByRole("button", { name: "Explain simply" }).nth(1);
  await entry.press("Enter");
  await hasFocus(page.getByRole("heading", { name: "Explain simply" }));
  await press(page, "Shift+Tab", "Enter");
  await hasFocus(entry);

  await press(page, "Enter");
  await page.getByLabel("topic").fill("tides");
  await press(page, "Enter");
  await button(page, "Use its text in the chat").press("Enter");
  await hasFocus(messageBox(page));
  assert.match(await messageBox(page).inputValue(), /tides/);
});

test("a reload puts the focus in the message box, and a button that goes leaves it close by", async (t) => {
  const { page } = await chatWith(t, [{ text: "Hello." }]);
  const server = await addPlain(t, page, { hang: neverAnswers });
  await say(page, "Hi");
  await sees(page, "Hello.");
  await turnEnded(page);
  await reload(page);
  await hasFocus(messageBox(page));
  async function leavesFocusIn(control, selector) {
    await control.press("Enter");
    await page.locator(`${selector}:focus-within`).waitFor();
    await control.waitFor({ state: "detached" });
    assert.equal(await page.locator(`${selector}:focus-within`).count(), 1);
  }
  await explore(page, "Tools", "hang");
  await button(page, "Run").click();
  await leavesFocusIn(button(callCard(page, "hang"), "Stop"), ".call");
  await button(page, "History").click();
  await leavesFocusIn(button(page, "Delete: Hi"), "main");

  server.refuse = () => 500;
  await pressOnCard(page, "plain", "Refresh");
  await sees(serverCard(page, "plain"), "HTTP 500");
  await page.route(server.url, () => {});
  await leavesFocusIn(button(serverCard(page, "plain"), "Try again"), ".server");
  await leavesFocusIn(button(serverCard(page, "plain"), "Remove"), ".servers");
});

test("on a phone Enter makes a new line, Send fits a finger, and Back stays on the page", async (t) => {
  const page = await open(t, PHONE);
  await messageBox(page).pressSequentially("One\nTwo");
  assert.equal(await messageBox(page).inputValue(), "One\nTwo");
  const { width, height } = await button(page, "Send").boundingBox();
  assert.ok(Math.min(width, height) >= 44);

  await explore(page, "Tools", "Roll dice");
  await goTo(page, "Servers");
  await button(page, "Add a server").click();
  await page.getByRole("dialog").waitFor();
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  for (const shown of [button(page, "Run"), page.getByRole("searchbox"), messageBox(page)]) {
    await page.goBack();
    await shown.waitFor();
  }
  await page.goForward();
  await page.getByRole("searchbox").waitFor();
});
