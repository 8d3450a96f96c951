// What a server's card and Messages say when things go wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveExample } from "../../www/examples/index.mjs";
import { neverAnswers, says } from "./support/plain-server.mjs";
import {
  addPlain,
  addServer,
  button,
  callCard,
  expand,
  explore,
  sees,
  serverCard,
  useSite,
} from "./support/site.mjs";

const { open, origin: pageOrigin } = await useSite();

const logged = (page, pattern) => page.locator(".traffic summary", { hasText: pattern }).first().waitFor();

test("Messages has the handshake of both eras, and can show one server alone", async (t) => {
  const page = await open(t);
  await button(page, "Messages").click();
  await logged(page, /server\/discover\s*result\s*modern/);
  await logged(page, /initialize\s*result\s*legacy/);
  await logged(page, /Connected\s*legacy/);
  await page.getByRole("combobox", { name: "Server" }).selectOption("modern");
  assert.deepEqual(new Set(await page.locator(".traffic .from").allTextContents()), new Set(["modern"]));
});

test("an HTTP error and a timeout are listed, and explained without advice for programmers", async (t) => {
  const page = await open(t);
  const server = await addPlain(t, page, { hang: neverAnswers });
  await expand(serverCard(page, "plain"));
  await button(page, "Edit").click();
  await page.getByLabel("Seconds to wait").fill("0.2");
  await button(page, "Save").click();
  await explore(page, "Tools", "hang");
  await button(page, "Run").click();
  await sees(callCard(page, "hang"), "did not answer in time");
  server.refuse = (_, method) => method === "tools/call" && 500;
  await button(page, "Run").click();
  await sees(callCard(page, "hang"), "HTTP 500");
  server.refuse = (_, method) => method === "tools/call" && 504;
  await button(page, "Run").click();
  await sees(callCard(page, "hang"), "504");
  await button(page, "Messages").click();
  await logged(page, /tools\/call\s*timeout\s*plain/);
  await logged(page, /tools\/call\s*HTTP 500\s*plain/);
  assert.doesNotMatch(await page.locator("body").textContent(), /\boption\b|Raise/);
});

test("a server that stops is no longer shown as connected", async (t) => {
  const page = await open(t);
  const server = await addPlain(t, page, { greet: says("Hello") });
  await explore(page, "Tools", "greet");
  server.stop();
  await button(page, "Run").click();
  const card = serverCard(page, "plain");
  await button(card, "Try again").waitFor();
  assert.equal(await card.locator(".dot.connected").count(), 0);
  await button(page, "Messages").click();
  await logged(page, /no response\s*plain/);
  await logged(page, /(Reconnecting…|Failed)\s*plain/);
});

for (const era of ["modern", "legacy"]) {
  test(`${era}: a server that stops is noticed without a call, and so is its return`, async (t) => {
    const server = await serveExample({ era, pageOrigin });
    t.after(server.stop);
    const page = await open(t);
    await addServer(page, "own", server.url);
    const card = serverCard(page, "own");
    await sees(card, /\d tools/);
    server.stop();
    await sees(card, /Reconnecting…|Failed/);
    await button(page, "Messages").click();
    await logged(page, /(Reconnecting…|Failed)\s*own/);
    const again = await serveExample({ era, pageOrigin, port: Number(new URL(server.url).port) });
    t.after(again.stop);
    await sees(card, /\d tools/);
    assert.doesNotMatch(await page.locator(".traffic").textContent(), /calls still work/i);
  });
}
