// Servers that a plain sign-in does not open, and whose a result is. With a real authorization server, on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startAuthorizationServer } from "../auth/support/authorization-server.mjs";
import { startProtectedServer } from "../auth/support/protected-server.mjs";
import { says, servePlain } from "./support/plain-server.mjs";
import {
  addServer,
  button,
  callCard,
  everythingStored,
  explore,
  goTo,
  PHONE,
  pressOnCard,
  reload,
  sees,
  serverCard,
  useSite,
} from "./support/site.mjs";

const { open, origin } = await useSite(PHONE);

async function startServers(t, options) {
  const authorization = await startAuthorizationServer(options);
  const server = await startProtectedServer(authorization);
  t.after(() => Promise.all([server.stop(), authorization.stop()]));
  return { authorization, server, page: await open(t) };
}

async function signIn(page, name, user = "user") {
  await goTo(page, "Servers");
  const card = serverCard(page, name);
  const [popup] = await Promise.all([page.context().waitForEvent("page"), button(card, "Sign in").click()]);
  await button(popup, "Allow").evaluate((allow, value) => {
    allow.form.append(Object.assign(document.createElement("input"), { name: "user", value }));
  }, user);
  await button(popup, "Allow").click();
  await sees(card, "3 tools");
}

test("a server that wants only a key asks for one, and speaks of neither sign-in nor CORS", async (t) => {
  const server = await servePlain(t, { greet: says("Hello") });
  server.refuse = ({ headers }) => headers["x-key"] !== "hunter2" && 401;
  const page = await open(t);
  await addServer(page, "keyed", server.url);
  const card = serverCard(page, "keyed");
  await sees(card, "Key needed");
  assert.doesNotMatch(await card.innerText(), /Sign.in needed|Sign in|CORS/);
  await button(card, "Add a key").click();
  await button(page, "Add a header").click();
  await page.getByLabel("Header name").fill("X-Key");
  await page.getByLabel("Header value").fill("hunter2");
  await button(page, "Save").click();
  await sees(card, "1 tool");
});

test("a server with a sign-in, and what may be a key in its address, offers both ways", async (t) => {
  const { server, page } = await startServers(t);
  await addServer(page, "private", `${server.url}?t=k7Qx2mZ9pL4vT8wR`);
  const card = serverCard(page, "private");
  await sees(card, "Either its address holds a wrong key");
  for (const way of ["Change the key", "Sign in instead"]) await button(card, way).waitFor();
});

test("a provider without CORS is reached through the relay, and Messages has the failed sign-in", async (t) => {
  const { authorization, server, page } = await startServers(t);
  authorization.letsPagesRegister = false;
  await addServer(page, "private", server.url);
  const card = serverCard(page, "private");
  await button(card, "Sign in").click();
  await sees(card, "The service that signs you in does not let this page use it (CORS)");
  await goTo(page, "Messages");
  await page.locator(".traffic .failure", { hasText: "Sign-in" }).click();
  await sees(page.locator(".traffic"), "The service that signs you in");
  await goTo(page, "Servers");
  const relayed = page.waitForResponse((response) => response.url().startsWith(`${origin}/relay`));
  await button(card, "Use the relay").click();
  await relayed;
  await signIn(page, "private");
});

/** The provider knows the client "chat", and its metadata names no place to register. */
async function withoutRegistration(t) {
  const chat = {
    client_id: "chat",
    token_endpoint_auth_method: "none",
    application_type: "native",
    redirect_uris: [`${origin}/callback.html`],
    grant_types: ["authorization_code", "refresh_token"],
  };
  const started = await startServers(t, { clients: [chat] });
  await started.page.context().route(`${started.authorization.issuer}/.well-known/**`, async (route) => {
    const response = await route.fetch();
    if (!response.ok()) return route.fulfill({ response });
    await route.fulfill({ response, json: { ...(await response.json()), registration_endpoint: undefined } });
  });
  return started;
}

test("a provider without self-registration leads to a client id, which is kept", async (t) => {
  const { server, page } = await withoutRegistration(t);
  await addServer(page, "private", server.url);
  const card = serverCard(page, "private");
  await button(card, "Sign in").click();
  await sees(card, "takes only apps that it knows");
  await button(card, "Add a client id").click();
  await sees(page.getByRole("dialog"), `${origin}/callback.html`);
  await page.getByLabel("Client id").fill("chat");
  await button(page, "Save").click();
  await signIn(page, "private");
  await reload(page);
  await explore(page, "Tools", "mcp:read");
  await button(page, "Run").click();
  await sees(callCard(page, "read"), "read done");
});

test("a client id in a pasted file is used", async (t) => {
  const { server, page } = await withoutRegistration(t);
  await addServer(page, "private", server.url, { oauth: { clientId: "chat" } });
  await reload(page);
  await signIn(page, "private");
});

test("a server that is not stored can be signed out of, and leaves no token behind", async (t) => {
  const { authorization, server, page } = await startServers(t);
  await addServer(page, "private", server.url, { headers: { "X-Region": "eu" } });
  await sees(serverCard(page, "private"), "not stored");
  await signIn(page, "private");
  const [{ access_token, refresh_token }] = authorization.issued;
  assert.doesNotMatch(await everythingStored(page), new RegExp(`${access_token}|${refresh_token}`));
  await pressOnCard(page, "private", "Sign out");
  await sees(serverCard(page, "private"), "Sign-in needed");
});

test("one account's results do not show under the next", async (t) => {
  const { server, page } = await startServers(t);
  await addServer(page, "private", server.url);
  for (const user of ["alpha", "omega"]) {
    await signIn(page, "private", user);
    await explore(page, "Tools", "whoami");
    await button(page, "Run").click();
    await sees(callCard(page, "whoami"), user);
    assert.equal(await callCard(page, "whoami").count(), 1);
    await goTo(page, "Messages");
    await sees(page.locator(".traffic"), "tools/call");
    assert.equal(await page.locator(".traffic .out", { hasText: "tools/call" }).count(), 1);
    await pressOnCard(page, "private", "Sign out");
  }
});
