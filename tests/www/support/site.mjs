// The chat page as `npm start` serves it.
import { after } from "node:test";
import { startSite } from "../../../www/server/site.mjs";
import { button, sees, useBrowser } from "../../ui/support/tab.mjs";
import { historyIn, serveModel } from "./models.mjs";
import { servePlain } from "./plain-server.mjs";

export { assertAccessible, button, sees } from "../../ui/support/tab.mjs";

export const PHONE = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };

/** `device` is the default for its tabs. */
export async function useSite(device) {
  const site = await startSite();
  after(site.stop);
  const openTab = useBrowser();
  async function open(t, options) {
    const page = await openTab(t, site.origin, { ...device, ...options });
    await examplesConnected(page);
    return page;
  }
  /** The page with a scripted model chosen. `sent(n)` is the conversation of its nth request, as JSON. */
  async function chatWith(t, turns, provider = "openai", options = undefined) {
    const [page, model] = await Promise.all([open(t), serveModel(t, provider, turns)]);
    await chooseModel(page, model, options);
    return { page, model, sent: (index) => JSON.stringify(historyIn(model.requests.at(index))) };
  }
  return { ...site, open, chatWith };
}

export const examplesConnected = (page) =>
  page
    .locator(".server", { hasText: /· [1-9]\d* tools/ })
    .nth(1)
    .waitFor({ state: "attached" });

export const serverCard = (page, name) => page.getByRole("region", { name, exact: true });

export const callCard = (page, title) => page.getByRole("article", { name: title });

export const stored = (page) => page.evaluate(() => localStorage.getItem("mcp-chat"));

/** All that the page's origin has in localStorage, sessionStorage and IndexedDB, as text. */
export const everythingStored = (page) =>
  page.evaluate(async () => {
    const resultOf = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const found = [{ ...localStorage }, { ...sessionStorage }];
    for (const { name } of await indexedDB.databases()) {
      const database = await resultOf(indexedDB.open(name));
      for (const storeName of database.objectStoreNames) {
        const store = database.transaction(storeName).objectStore(storeName);
        found.push(await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]));
      }
      database.close();
    }
    return JSON.stringify(found);
  });

/** Waits until `text`, which may be a pattern, is stored. */
export async function storedOnce(page, text) {
  while ((await everythingStored(page)).split(text).length < 2) await page.waitForTimeout(50);
}

export async function openSecondTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await examplesConnected(tab);
  return tab;
}

export async function reload(page) {
  await page.reload();
  await examplesConnected(page);
}

export const expand = (card) => card.getByRole("button", { expanded: false }).click();

export const messageBox = (page) => page.getByRole("textbox", { name: "Message" });

/** The turn is over, and saved. */
export const turnEnded = (page) => button(page, "Send").waitFor();

/** On a wide screen the servers have no tab, and are always shown. */
export async function goTo(page, view) {
  const tab = page.locator(".tabs").getByRole("button", { name: view });
  if (view !== "Servers" || (await tab.isVisible())) await tab.click();
}

export const hasFocus = (locator) => locator.and(locator.page().locator(":focus")).waitFor();

export const listed = (page, title) => page.locator(".conversations .lines", { hasText: title });

export async function reopen(page, title) {
  await goTo(page, "History");
  await listed(page, title).first().click();
}

/** Opens a server's details, if they are not open, and presses one of their buttons. */
export async function pressOnCard(page, name, label) {
  await goTo(page, "Servers");
  const card = serverCard(page, name);
  if ((await card.getByRole("button", { expanded: true }).count()) === 0) await expand(card);
  await button(card, label).click();
}

export async function pasteConfig(page, config) {
  await goTo(page, "Servers");
  await button(page, "Add a server").click();
  await page.getByLabel("URL or config").fill(typeof config === "string" ? config : JSON.stringify(config));
}

export async function addServer(page, name, url, more) {
  await pasteConfig(page, { mcpServers: { [name]: { url, ...more } } });
  await button(page, "Add").click();
}

/** Starts a server with `tools`, adds it as "plain", and waits until it has connected. */
export async function addPlain(t, page, tools) {
  const server = await servePlain(t, tools);
  await addServer(page, "plain", server.url);
  await sees(serverCard(page, "plain"), /\d tools?/);
  return server;
}

/** Presses a button in the approval dialog for `tool`. */
export const answer = (page, tool, label) => button(page.locator("dialog", { hasText: tool }), label).click();

export async function chooseModel(page, { provider, url }, { key = "", remember = false } = {}) {
  await page.locator(".composer .tag").click();
  await page.getByLabel("Provider").selectOption(provider);
  await page.getByRole("textbox", { name: "Address", exact: true }).fill(url);
  await page.getByLabel("API key").fill(key);
  await page.getByLabel("Remember the key").setChecked(remember);
  await button(page, "Find models").click();
  await sees(page, "Found 1 model.");
  await button(page, "Save").click();
}

export async function say(page, text) {
  if (await page.locator("[data-view=servers]").count()) await goTo(page, "Chat");
  await turnEnded(page);
  await messageBox(page).fill(text);
  // Enter alone makes a new line on a phone.
  await page.keyboard.press(page.viewportSize().width < 768 ? "Control+Enter" : "Enter");
}

/** Opens an item in the explorer. `nth` chooses among servers that have it. */
export async function explore(page, kind, title, nth = 0) {
  await button(page, "Explore").click();
  if (await page.locator(".back").isVisible()) await page.locator(".back").click();
  await button(page, kind).click();
  await page.locator(".entries").getByRole("button", { name: title }).nth(nth).click();
}
