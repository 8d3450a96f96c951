// The chat page as `npm start` serves it.
import { after } from "node:test";
import { startSite } from "../../../www/server/site.mjs";
import { button, sees, useBrowser } from "../../ui/support/tab.mjs";

export { assertAccessible, button, sees } from "../../ui/support/tab.mjs";

export async function useSite() {
  const site = await startSite();
  after(site.stop);
  const openTab = useBrowser();
  async function open(t, options) {
    const page = await openTab(t, site.origin, options);
    await examplesConnected(page);
    return page;
  }
  return { ...site, open };
}

export const examplesConnected = (page) =>
  page
    .locator(".server", { hasText: /· [1-9]\d* tools/ })
    .nth(1)
    .waitFor({ state: "attached" });

export const serverCard = (page, name) => page.getByRole("region", { name, exact: true });

export const callCard = (page, title) => page.getByRole("article", { name: title });

export const stored = (page) => page.evaluate(() => localStorage.getItem("mcp-chat"));

export async function pasteConfig(page, config) {
  await button(page, "Add a server").click();
  await page.getByLabel("URL or config").fill(typeof config === "string" ? config : JSON.stringify(config));
}

export async function addServer(page, name, url) {
  await pasteConfig(page, { mcpServers: { [name]: { url } } });
  await button(page, "Add").click();
}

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
  await button(page, "Send").waitFor();
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

/** Opens an item in the explorer. `nth` chooses among servers that have it. */
export async function explore(page, kind, title, nth = 0) {
  await button(page, "Explore").click();
  await button(page, kind).click();
  await page.locator(".entries").getByRole("button", { name: title }).nth(nth).click();
}
