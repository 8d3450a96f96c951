// The focus is where a user without a mouse needs it next.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, messageBox, say, sees, turnEnded, useSite } from "./support/site.mjs";

const { open, chatWith } = await useSite();

const hasFocus = (locator) => locator.and(locator.page().locator(":focus")).waitFor();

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
