import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, callCard, messageBox, reload, reopen, say, sees, useSite } from "./support/site.mjs";

const { chatWith } = await useSite();

test("conversations and drafts that release 0.2.0 stored open whole", async (t) => {
  const turns = ["On its way.", "Four.", "Five.", "Caught up."].map((text) => ({ text }));
  const { page, model, sent } = await chatWith(t, turns, "anthropic");
  // The fixture is as that release's page wrote it. Only the model's port differs from run to run.
  const fixture = readFileSync(new URL("fixtures/conversations-0.2.0.json", import.meta.url), "utf8");
  await page.evaluate(
    async ({ localStorage: drafts, ...stores }) => {
      Object.assign(localStorage, drafts);
      const opening = indexedDB.open("mcp-chat");
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      const transaction = opening.result.transaction(Object.keys(stores), "readwrite");
      for (const [name, records] of Object.entries(stores))
        for (const [key, value] of Object.entries(records)) transaction.objectStore(name).put(value, key);
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    },
    JSON.parse(fixture.replaceAll("http://127.0.0.1:18702", model.url)),
  );
  await reload(page);
  assert.equal(await messageBox(page).inputValue(), "A new thought");

  await reopen(page, "Where is my order?");
  await sees(page, "Half an answer");
  assert.match(
    await page.getByRole("log").innerText(),
    /my order.*Looking.*Done.*receipt 77.*Denied.*Roll dice.*shipped.*State of the app.*dice\?.*answer.*Stopped/s,
  );
  assert.match(await callCard(page, "order").textContent(), /12345678901234567891/);
  await callCard(page, "order").getByAltText("Sent by the server").waitFor();
  await sees(page.frameLocator("iframe").frameLocator("iframe"), /Total: \d+/);
  assert.equal(await messageBox(page).inputValue(), "Unsent, with ö");
  await button(page, "Send").click();
  await sees(page, "On its way.");
  assert.match(
    model.requests[0].source,
    /"id":12345678901234567891.*tool_result.*iVBOR.*reports its state.*Unsent/,
  );

  await reopen(page, "First");
  await sees(page, "no longer given the older half");
  await say(page, "Fourth");
  await sees(page, "Four.");
  assert.match(sent(1), /^\[\{"role":"user","content":"Second"/);
  await button(page, "Give the model everything again").click();
  await say(page, "Fifth");
  await sees(page, "Five.");
  assert.match(sent(2), /First.*One.*Second.*Two.*Third.*Three/);

  await reopen(page, "Pay");
  await sees(callCard(page, "hang"), "The page was closed while this ran");
  await button(page, "Continue").click();
  await sees(page, "Caught up.");
  assert.match(sent(3), /Paying.*may have had its effect/);
});
