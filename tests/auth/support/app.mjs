// A web app that signs in, and the browser that runs it.
import { after } from "node:test";
import { launchBrowser } from "../../support/browser.mjs";
import { serveApp } from "../../support/page.mjs";
import { startServers } from "./servers.mjs";

const SOURCE = `
import { connect } from "mcp-wasm-client";
import { completeSignIn, oauth } from "mcp-wasm-client/auth";

const outcome = (promise) => promise.then((value) => value ?? "done", ({ kind, message, data }) => ({ kind, message, data }));
const options = { redirectUri: "/callback", ...settings.oauth };
if (settings.ownStore) {
  const { localStorage: local } = window;
  options.store = { get: (key) => local.getItem(key), set: (key, text) => local.setItem(key, text), delete: (key) => local.removeItem(key) };
}
const auth = oauth(options);
let client;

window.app = {
  auth,
  completed: outcome(completeSignIn()),
  connect: () => outcome(connect(settings.server, { auth }).then((connected) => void (client = connected))),
  call: (name) => outcome(client.callTool({ name, arguments: {} }).then(({ content }) => content[0].text)),
};
if (settings.connectOnLoad) app.connected = app.connect();
const button = document.body.appendChild(document.createElement("button"));
button.textContent = "Sign in";
button.onclick = () => (app.signedIn = outcome(auth.signIn(settings.server)));
`;

const [browser, site] = await Promise.all([launchBrowser(), serveApp(SOURCE)]);
after(() => Promise.all([browser.close(), site.stop()]));

/** `options` go to the servers and, as `settings`, to the app. `prepare` runs in each page before the app. */
export async function setUp(t, options = {}, prepare = () => {}) {
  const { authorization, server } = await startServers(t, options);
  const context = await browser.newContext({ baseURL: site.origin });
  t.after(() => context.close());
  await context.addInitScript((settings) => Object.assign(window, { settings }), {
    server: server.url,
    ...options,
  });
  await context.addInitScript(prepare);
  const openTab = async (path = "/") => {
    const page = await context.newPage();
    await page.goto(path, { waitUntil: "domcontentloaded" });
    return page;
  };
  return { authorization, server, context, openTab, page: await openTab("/notes?page=2#top") };
}

export const press = (page, name) => page.getByRole("button", { name }).click({ noWaitAfter: true });

/** The popup that `action` opens, once it shows the consent page. */
export async function popupFrom(page, action = () => press(page, "Sign in")) {
  const [popup] = await Promise.all([page.context().waitForEvent("page"), action()]);
  await popup.getByRole("button", { name: "Allow" }).waitFor();
  return popup;
}

/** Answers the consent page, and waits for the popup to close itself. */
export const answer = (popup, name = "Allow") =>
  Promise.all([popup.waitForEvent("close"), press(popup, name)]);

export async function signIn(page) {
  await answer(await popupFrom(page));
  return page.evaluate(() => app.signedIn);
}

export const connect = (page) => page.evaluate(() => app.connect());
export const call = (page, name = "read") => page.evaluate((tool) => app.call(tool), name);
export const isSignedIn = (page) => page.evaluate(() => app.auth.isSignedIn(settings.server));

/** Everything in the app's IndexedDB, with each key reduced to whether it can be exported. */
export const stored = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("mcp-wasm-client"));
    const values = await result(database.transaction("credentials").objectStore("credentials").getAll());
    return values.map((value) => (value.privateKey ? { extractable: value.privateKey.extractable } : value));
  });
