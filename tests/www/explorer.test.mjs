// The page with no model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, button, callCard, explore, say, sees, useSite } from "./support/site.mjs";

const { open } = await useSite();

test("tools run from generated forms, and their messages are listed with timings", async (t) => {
  const page = await open(t);
  await page.getByRole("button", { name: "Draw a fractal" }).click();
  await button(page, "Run").click();
  const image = callCard(page, "Draw a fractal").getByAltText("Sent by the server");
  assert.equal(await image.evaluate((element) => element.decode().then(() => element.naturalWidth)), 720);

  await explore(page, "Tools", "Play a chord", 1);
  await button(page, "Run").click();
  await page.waitForFunction(() => document.querySelector("audio")?.duration === 2);

  await explore(page, "Tools", "Measure a text");
  await button(page, "Run").click();
  await sees(page, "This field is required.");
  await page.getByRole("textbox", { name: "Text" }).fill("One two. Three.");
  await button(page, "Run").click();
  const output = await callCard(page, "Measure a text").locator("pre:visible").textContent();
  assert.deepEqual(JSON.parse(output), { words: 3, sentences: 2, longestWord: "Three" });

  await button(page, "Messages").click();
  const response = page
    .locator(".traffic details", { hasText: /tools\/call\s*result\s*modern[\d.]+ m?s/ })
    .first();
  await response.click();
  await sees(response, '"longestWord": "Three"');
});

test("resources, templates and prompts can be read", async (t) => {
  const page = await open(t);
  await explore(page, "Resources", "README");
  await page.getByRole("heading", { name: "mcp-wasm-client" }).first().waitFor();
  await explore(page, "Resources", "dice-duel");
  await sees(page.locator(".result pre"), /^name: dice-duel/);
  await explore(page, "Resources", "World clock", 1);
  await page.getByLabel("zone").fill("Asia/Tokyo");
  await button(page, "Read").click();
  await sees(page, "GMT+9");
  await explore(page, "Prompts", "Explain simply");
  await page.getByLabel("topic").fill("tides");
  await button(page, "Get prompt").click();
  await button(page, "Use its text in the chat").click();
  assert.match(await page.getByRole("textbox", { name: "Message" }).inputValue(), /^Explain tides/);
});

test("sending with no model asks for one, and keeps the message", async (t) => {
  const page = await open(t);
  await say(page, "Hello");
  await button(page.getByRole("dialog", { name: "Choose a model" }), "Close").click();
  assert.equal(await page.getByRole("textbox", { name: "Message" }).inputValue(), "Hello");
  assert.equal(await page.getByRole("log").count(), 0);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`every view passes axe and fits the window: ${colorScheme}, ${width} px`, async (t) => {
    const page = await open(t, { colorScheme, viewport: { width, height: 720 } });
    async function check() {
      await assertAccessible(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
    await check();
    await page.getByRole("button", { name: "Book a table" }).click();
    await button(page, "Run").click();
    await page.getByRole("dialog").getByLabel("Name").fill("Ada");
    await check();
    await button(page, "Accept").click();
    await sees(page, '"name": "Ada"');
    await check();
    const showList = async () => width < 768 && page.getByRole("button", { name: /^All / }).click();
    await showList();
    await explore(page, "Resources", "World clock");
    // Few enough to fit: axe does not know that the arrow keys scroll a longer list.
    await page.getByLabel("zone").fill("Asia/To");
    await page.getByRole("option").nth(2).waitFor({ state: "detached" });
    await page.getByRole("option", { name: "Asia/Tokyo" }).waitFor();
    await check();
    await showList();
    await explore(page, "Prompts", "Explain simply");
    await page.getByLabel("topic").fill("tides");
    await button(page, "Get prompt").click();
    await sees(page, "Explain tides");
    await check();
    await button(page, "Messages").click();
    await check();
    if (width < 768) await button(page, "Servers").click();
    await page.getByRole("button", { name: /^modern/ }).click();
    await check();
    for (const opener of ["Add a server", "No model yet"]) {
      await page.getByRole("button", { name: opener }).click();
      await page.getByRole("dialog").waitFor();
      await check();
      await page.keyboard.press("Escape");
    }
  });
}
