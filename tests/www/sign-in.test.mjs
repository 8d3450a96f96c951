// Signing in from a server's card, against a real authorization server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startAuthorizationServer } from "../auth/support/authorization-server.mjs";
import { startProtectedServer } from "../auth/support/protected-server.mjs";
import {
  addServer,
  button,
  callCard,
  expand,
  explore,
  openSecondTab,
  sees,
  serverCard,
  useSite,
} from "./support/site.mjs";

const { open } = await useSite();

async function withPrivateServer(t, options) {
  const authorization = await startAuthorizationServer(options);
  const server = await startProtectedServer(authorization);
  t.after(() => Promise.all([server.stop(), authorization.stop()]));
  const page = await open(t);
  await addServer(page, "private", server.url);
  const card = serverCard(page, "private");
  await sees(card, "Sign-in needed");
  async function popupFrom(label) {
    const [popup] = await Promise.all([page.context().waitForEvent("page"), button(card, label).click()]);
    return popup;
  }
  return { page, card, popupFrom, authorization };
}

test("sign-in starts only from the button, outlives a reload, and all tabs follow it", async (t) => {
  const { page, card, popupFrom } = await withPrivateServer(t);
  assert.equal(page.context().pages().length, 1);
  const otherCard = serverCard(await openSecondTab(page), "private");
  await sees(otherCard, "Sign-in needed");
  await button(await popupFrom("Sign in"), "Allow").click();
  for (const each of [card, otherCard]) await sees(each, /\d tools/);

  await page.reload();
  await explore(page, "Tools", "mcp:read");
  await button(page, "Run").click();
  await sees(callCard(page, "read"), "read done");
  await expand(card);
  await button(card, "Sign out").click();
  for (const each of [card, otherCard]) await sees(each, "Sign-in needed");
  await button(card, "Sign out").waitFor({ state: "detached" });
});

test("a tool that needs more scopes gets them from the card", async (t) => {
  const { page, card, popupFrom } = await withPrivateServer(t);
  await button(await popupFrom("Sign in"), "Allow").click();
  await explore(page, "Tools", "mcp:write");
  await button(page, "Run").click();
  await sees(callCard(page, "write"), "Sign in");
  await button(await popupFrom("Sign in"), "Allow").click();
  await sees(card, /\d tools/);
  await button(page, "Run").click();
  await sees(page, "write done");
});

for (const coop of [false, true]) {
  test(`a popup that is closed leaves a way on${coop ? ", under COOP too" : ""}`, async (t) => {
    const { card, popupFrom } = await withPrivateServer(t, { coop });
    const first = await popupFrom("Sign in");
    if (coop) await button(first, "Allow").waitFor();
    await first.close();
    await button(await popupFrom(/^(Open it again|Sign in)$/), "Allow").click();
    await sees(card, /\d tools/);
  });
}

test("waiting can be cancelled, and each failure replaces the one before", async (t) => {
  const { card, popupFrom, authorization } = await withPrivateServer(t);
  await button(await popupFrom("Sign in"), "Allow").waitFor();
  await button(card, "Cancel").click();
  await button(await popupFrom("Sign in"), "Deny").click();
  const denial = await card.getByRole("alert").textContent();
  assert.match(denial, /denied|declined|refused/);

  const popup = await popupFrom("Sign in");
  await button(popup, "Allow").waitFor();
  await popup.context().route(`${authorization.issuer}/token`, (route) => route.abort());
  await button(popup, "Allow").click();
  assert.notEqual(await card.getByRole("alert").textContent(), denial);
});
