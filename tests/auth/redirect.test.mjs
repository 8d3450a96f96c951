// In Chromium, against oidc-provider and a server on the official SDK.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, connect, isSignedIn, press, setUp } from "./support/app.mjs";

const oauth = { mode: "redirect" };

/** Answers the consent page, and waits to be back at the address that the tab started from. */
async function answerAndReturn(page, name) {
  await press(page, name);
  await page.waitForURL("/notes?page=2#top");
}

const startConnecting = (page) => page.evaluate(() => void app.connect());

for (const [name, options] of Object.entries({
  "the default store": { oauth },
  "the app's own store": { oauth, ownStore: true },
  "the app's page as its own callback": { oauth: { ...oauth, redirectUri: "/notes" } },
})) {
  test(`redirect mode returns signed in, with ${name}`, async (t) => {
    const { page, authorization } = await setUp(t, options);
    await startConnecting(page);
    await answerAndReturn(page, "Allow");
    const connections = await page.evaluate(() => Promise.all([app.connect(), app.connect()]));
    assert.deepEqual([...connections, await call(page)], ["done", "done", "read done"]);
    assert.deepEqual([authorization.count("authorization"), authorization.count("token")], [1, 1]);
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  });

  test(`refused consent is reported and starts no loop, with ${name}`, async (t) => {
    const { page, authorization } = await setUp(t, options);
    await startConnecting(page);
    await answerAndReturn(page, "Deny");
    assert.deepEqual([(await connect(page)).kind, (await connect(page)).kind], ["denied", "denied"]);
    assert.equal(authorization.count("authorization"), 1);

    await press(page, "Sign in");
    await answerAndReturn(page, "Allow");
    assert.equal(await connect(page), "done");
  });
}

for (const [answer, outcome] of [
  ["Allow", "done"],
  ["Deny", "denied"],
]) {
  test(`an app that connects as any of its pages loads is sent away once: ${answer}`, async (t) => {
    const { page, authorization } = await setUp(t, { oauth, ownStore: true, connectOnLoad: true });
    await answerAndReturn(page, answer);
    assert.equal(await page.evaluate(() => app.connected.then((result) => result.kind ?? result)), outcome);
    assert.equal(authorization.count("authorization"), 1);
  });
}

test("the callback page trades the code itself, so that another tab is signed in too", async (t) => {
  const { page, openTab } = await setUp(t, { oauth });
  await press(page, "Sign in");
  await answerAndReturn(page, "Allow");
  assert.equal(await isSignedIn(await openTab()), true);
});

test("a server that takes no token starts no loop", async (t) => {
  const { page, authorization } = await setUp(t, { oauth });
  authorization.findToken = () => undefined;
  await startConnecting(page);
  await answerAndReturn(page, "Allow");
  assert.match((await connect(page)).message, /refuses the token/);
  assert.equal(authorization.count("authorization"), 1);
});

test("a redirectUri on another origin is a usage error", async (t) => {
  const { page } = await setUp(t, { oauth: { redirectUri: "https://elsewhere.example/callback" } });
  const { kind, message } = await connect(page);
  assert.deepEqual([kind, /this page's origin/.test(message)], ["usage", true]);
});
