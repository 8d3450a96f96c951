// In Chromium, against oidc-provider and a server on the official SDK.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import {
  answer,
  call,
  connect,
  isSignedIn,
  popupFrom,
  press,
  setUp,
  signIn,
  stored,
} from "./support/app.mjs";

const connectInPopup = (page) =>
  popupFrom(page, () => page.evaluate(() => void Object.assign(app, { connected: app.connect() })));

test("a popup under COOP signs in, though it reads as closed, and a reload stays signed in", async (t) => {
  const { page, authorization } = await setUp(t, { coop: true }, () => {
    const { open } = window;
    window.open = (...args) => {
      const popup = open(...args);
      window.opened = popup;
      // On a busy machine, a popup that is being severed reads as open on another origin for a few polls.
      let lag = 5;
      return {
        get closed() {
          return popup.closed && lag-- <= 0;
        },
        get location() {
          return popup.closed ? undefined : popup.location;
        },
      };
    };
  });
  const popup = await connectInPopup(page);
  await page.waitForFunction(() => opened.closed);
  assert.equal(await popup.evaluate(() => opener), null);
  // Longer than a popup that was really closed is given.
  await page.waitForTimeout(3500);
  await answer(popup);
  assert.equal(await page.evaluate(() => app.connected), "done");

  await page.reload();
  assert.deepEqual([await connect(page), await call(page)], ["done", "read done"]);
  assert.deepEqual([authorization.count("authorization"), authorization.count("token")], [1, 1]);
});

test("a blocked popup says so, and signIn() opens one within the click, step-up included", async (t) => {
  // The strictest popup blocker: Playwright turns Chromium's own off.
  const { page, server, authorization } = await setUp(t, {}, () => {
    const { open } = window;
    window.open = (...args) => (window.event?.type === "click" && !window.clickOver ? open(...args) : null);
    addEventListener("click", () => (window.clickOver = false), true);
    addEventListener("click", () => (window.clickOver = true));
  });
  const blocked = await connect(page);
  assert.deepEqual([blocked.kind, blocked.data], ["auth", { signInNeeded: true, server: server.url }]);
  assert.match(blocked.message, /blocked the popup\. Call signIn\(\) from a click/);
  assert.deepEqual([await signIn(page), await connect(page)], ["done", "done"]);
  assert.equal(
    authorization.requests.filter(({ route, status }) => route === "registration" && status === 201).length,
    1,
  );

  assert.equal((await call(page, "write")).data.signInNeeded, true);
  assert.deepEqual([await signIn(page), await call(page, "write")], ["done", "write done"]);
});

test("refused consent is a denied error, and the next try works", async (t) => {
  const { page } = await setUp(t, { coop: true });
  await answer(await connectInPopup(page), "Deny");
  assert.equal((await page.evaluate(() => app.connected)).kind, "denied");
  assert.equal(await isSignedIn(page), false);
  assert.equal(await signIn(page), "done");
});

test("the provider's page cannot reach the app, and closing it ends the wait", async (t) => {
  const { page, server } = await setUp(t);
  const popup = await popupFrom(page);
  assert.equal(await popup.evaluate(() => opener), null);
  // The app's own timer must have had time to see the popup open.
  await page.evaluate(async () => {
    for (let poll = 0; poll < 15; poll++) await new Promise((resolve) => setTimeout(resolve, 100));
  });
  await popup.close();
  const { kind, message, data } = await page.evaluate(() => app.signedIn);
  assert.deepEqual([kind, /was closed/.test(message)], ["denied", true]);
  assert.deepEqual(data, { signInNeeded: true, server: server.url });
});

test("under COOP, a second click brings back a popup that the user closed", async (t) => {
  const { page } = await setUp(t, { coop: true });
  await (await connectInPopup(page)).close();
  assert.equal(await signIn(page), "done");
  assert.equal(await page.evaluate(() => app.connected), "done");
});

test("an authorization server without CORS is named, and the blank popup is closed", async (t) => {
  const { page, context, authorization } = await setUp(t);
  authorization.letsPagesRegister = false;
  const [popup] = await Promise.all([context.waitForEvent("page"), press(page, "Sign in")]);
  const { kind, message, data } = await page.evaluate(() => app.signedIn);
  assert.deepEqual([kind, data.signInObstacle], ["cors", "cors"]);
  assert.ok(
    message.includes(`${authorization.issuer}/reg`) && message.includes(new URL(page.url()).origin),
    message,
  );
  if (!popup.isClosed()) await popup.waitForEvent("close");
});

for (const [metadata, cause] of [
  ["says that it has no metadata", "auth"],
  ["has CORS on its endpoint only", "cors"],
]) {
  test(`a server that wants a key and ${metadata} is not taken for one with OAuth`, async (t) => {
    const server = createServer(({ url, method }, response) => {
      if (url === "/mcp" || cause !== "cors") {
        response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
      }
      response.writeHead(method === "OPTIONS" ? 204 : url === "/mcp" ? 401 : 404).end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    t.after(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}/mcp`;
    const { page } = await setUp(t, { server: url, oauth: { mode: "manual" } });
    const { kind, message, data } = await connect(page);
    assert.deepEqual([kind, data], ["auth", { signInObstacle: "no-oauth", server: url }]);
    assert.equal(message.includes("a page cannot see that"), cause === "cors", message);
  });
}

/** Has the next page fail to open IndexedDB, once. */
const failOpening = (page, ...exception) =>
  page.addInitScript((exception) => {
    indexedDB.open = () => {
      delete indexedDB.open;
      throw new DOMException(...exception);
    };
  }, exception);

test("IndexedDB that fails to open once is no sign-out", async (t) => {
  const { page } = await setUp(t);
  await signIn(page);
  await failOpening(page, "Internal error opening backing store.", "UnknownError");
  await page.reload();
  await assert.rejects(isSignedIn(page), /credential store failed.*backing store/);
  assert.equal(await isSignedIn(page), true);
});

for (const exception of [
  ["Access is denied in this context.", "SecurityError"],
  ["The user denied permission to access the database.", "UnknownError"],
]) {
  test(`where IndexedDB is blocked with a ${exception[1]}, a sign-in lasts as long as the page`, async (t) => {
    const { page } = await setUp(t);
    await failOpening(page, ...exception);
    await page.reload();
    await signIn(page);
    assert.equal(await isSignedIn(page), true);
    await page.reload();
    assert.equal(await isSignedIn(page), false);
  });
}

test("signing out ends a sign-in that is under way", async (t) => {
  const { page, authorization } = await setUp(t);
  const popup = await popupFrom(page);
  await page.evaluate(() => app.auth.signOut(settings.server));
  assert.equal((await page.evaluate(() => app.signedIn)).kind, "denied");
  await press(popup, "Allow");
  await popup.waitForURL("/callback");
  assert.match((await popup.evaluate(() => app.completed)).message, /No tab is waiting/);
  assert.equal(authorization.count("token"), 0);
});

test("two flows overlap, and a callback counts once", async (t) => {
  const { page, openTab, context, authorization } = await setUp(t, { coop: true });
  const callbacks = [];
  context.on("request", (request) => request.url().includes("/callback?") && callbacks.push(request.url()));
  const other = await openTab();
  const first = await popupFrom(page);
  // A browser has one cookie for each interaction, so the provider keeps the two apart.
  const second = await popupFrom(other);
  await answer(second);
  await answer(first);
  assert.deepEqual(await Promise.all([page, other].map((tab) => tab.evaluate(() => app.signedIn))), [
    "done",
    "done",
  ]);

  const replay = await openTab(callbacks[0]);
  assert.match((await replay.evaluate(() => app.completed)).message, /No tab is waiting/);
  assert.doesNotMatch(replay.url(), /code=/);
  assert.equal(authorization.count("token"), 2);
});

test("the callback of another library's sign-in is left alone", async (t) => {
  const { openTab } = await setUp(t);
  const page = await openTab("/?code=theirs&state=theirs");
  assert.equal(await page.evaluate(() => app.completed), "done");
  assert.match(page.url(), /code=theirs/);
});

function asPlainHttp() {
  for (const name of ["subtle", "randomUUID"]) delete Crypto.prototype[name];
  delete Navigator.prototype.locks;
}

for (const [where, prepare] of [["with Web Locks"], ["without Web Locks or crypto.subtle", asPlainHttp]]) {
  test(`two tabs with five calls each on an expired rotating token refresh once, ${where}`, async (t) => {
    const { page, openTab, context, authorization, server } = await setUp(t, {}, prepare);
    await signIn(page);
    const tabs = [page, await openTab()];
    for (const tab of tabs) await connect(tab);
    await authorization.expireAccessTokens();
    // The refresh is held until every call has been refused, so that the tabs do contend.
    server.requests.length = 0;
    await context.route("**/token", async (route) => {
      while (server.requests.length < 10) await page.waitForTimeout(20);
      await route.continue();
    });
    const fiveCalls = (tab) =>
      tab.evaluate(() => Promise.all(Array.from({ length: 5 }, () => app.call("read"))));
    assert.deepEqual((await Promise.all(tabs.map(fiveCalls))).flat(), Array(10).fill("read done"));
    assert.equal(authorization.refreshes(), 1);
  });
}

test("signing out revokes the tokens and reaches every tab", async (t) => {
  const { page, openTab, authorization } = await setUp(t);
  await signIn(page);
  const other = await openTab();
  await connect(other);
  await page.evaluate(() => app.auth.signOut(settings.server));

  const [{ access_token, refresh_token }] = authorization.issued;
  assert.equal(await authorization.findToken(access_token), undefined);
  assert.equal(await authorization.findRefreshToken(refresh_token), undefined);
  assert.doesNotMatch(JSON.stringify(await stored(page)), /Token/);
  await other.waitForFunction(() => app.auth.token({ serverUrl: settings.server }) === undefined);
});

test("with WWW-Authenticate hidden, sign-in and a DPoP nonce still work, and the key survives a reload", async (t) => {
  const { page, server, authorization } = await setUp(t, { hideChallenge: true, dpop: true });
  server.nonce = "needed";
  await answer(await connectInPopup(page));
  assert.equal(await page.evaluate(() => app.connected), "done");
  await page.reload();
  await authorization.expireAccessTokens();
  assert.deepEqual([await connect(page), await call(page)], ["done", "read done"]);
  assert.deepEqual(
    (await stored(page)).filter((value) => typeof value !== "string"),
    [{ extractable: false }],
  );
});

for (const ownStore of [false, true]) {
  test(`every tab hears of a sign-in and a sign-out once${ownStore ? ", with the app's own store" : ""}`, async (t) => {
    const { page, openTab, server } = await setUp(t, { ownStore, oauth: { mode: "manual" } });
    const tabs = [page, await openTab()];
    for (const tab of tabs) {
      await tab.evaluate(() => {
        window.heard = [];
        app.auth.on("change", (change) => heard.push(change));
      });
      assert.deepEqual((await connect(tab)).data, { signInNeeded: true, server: server.url });
    }
    assert.equal(page.context().pages().length, 2);

    await signIn(page);
    await tabs[1].waitForFunction(() => heard.length > 0);
    assert.equal(await connect(tabs[1]), "done");
    const signInId = await page.evaluate(() => app.auth.signInId(settings.server));
    assert.match(signInId, /^.{43}$/);
    await tabs[1].evaluate(() => app.auth.signOut(settings.server));
    await page.waitForFunction(() => heard.length > 1);
    const expected = [true, false].map((signedIn) => ({ server: server.url, signedIn, signInId }));
    for (const tab of tabs) assert.deepEqual(await tab.evaluate(() => heard), expected);
  });
}

test("a page follows a redirect of metadata, whose target the browser hides", async (t) => {
  const { page, server } = await setUp(t);
  server.redirectsMetadata = true;
  assert.equal(await signIn(page), "done");
});
