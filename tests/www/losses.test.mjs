// Nothing of the user's is lost without a question or an undo, and nothing of it goes to another. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { says, servePlain } from "./support/plain-server.mjs";
import {
  addPlain,
  addServer,
  button,
  callCard,
  explore,
  goTo,
  listed,
  messageBox,
  openSecondTab,
  PHONE,
  pasteConfig,
  pressOnCard,
  reload,
  reopen,
  say,
  sees,
  serverCard,
  stored,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { open, chatWith, examples } = await useSite(PHONE);

const storedServers = async (page) => Object.fromEntries(JSON.parse(await stored(page)).servers);

async function addHeader(page, name, value) {
  await button(page, "Add a header").click();
  await page.getByLabel("Header name").last().fill(name);
  await page.getByLabel("Header value").last().fill(value);
}

async function submit(page, label) {
  await button(page.getByRole("dialog"), label).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("a key that is not to be stored leaves its server stored, and unticking a stored one can be undone", async (t) => {
  const page = await open(t);
  const server = await addPlain(t, page, { one: says("1"), two: says("2") });
  await pressOnCard(page, "plain", "Edit");
  await addHeader(page, "X-Key", "hunter2");
  await page.getByLabel("Address").fill(`${server.url}?key=sesame`);
  await page.getByLabel("Name", { exact: true }).fill("mine");
  const keyed = page.waitForRequest((request) => request.headers()["x-key"] === "hunter2");
  await submit(page, "Save");
  await keyed;
  await sees(serverCard(page, "mine"), "key not stored");
  await pressOnCard(page, "mine", "Refresh");
  await serverCard(page, "mine").getByRole("switch", { name: "two" }).click();
  assert.deepEqual(await storedServers(page), { mine: { url: server.url, excludeTools: ["two"] } });

  for (const isStored of [true, false]) {
    await pressOnCard(page, "mine", "Edit");
    await page.getByLabel("Store keys").setChecked(isStored);
    await submit(page, "Save");
    assert.equal(/hunter2|sesame/.test(await stored(page)), isStored);
  }
  await button(page, "Undo").click();
  assert.deepEqual((await storedServers(page)).mine.headers, { "X-Key": "hunter2" });
});

test("a paste adds what its preview shows, and keeps a key that was added by hand", async (t) => {
  const { url } = await servePlain(t, { one: says("1") });
  const file = (region) => ({
    mcpServers: {
      modern: { url: examples.legacy },
      "modern-2": { url: examples.modern, disabled: true },
      mine: { url, headers: { "X-Region": region } },
    },
  });
  const page = await open(t);
  await pasteConfig(page, file("eu"));
  await sees(page.locator(".found"), "Switched off");
  const previewed = await page.locator(".found strong").allTextContents();
  await page.getByLabel("Store keys").check();
  await submit(page, "Add 3 servers");
  assert.deepEqual(Object.keys(await storedServers(page)), previewed);

  await pressOnCard(page, "mine", "Edit");
  await addHeader(page, "X-Key", "hunter2");
  await page.getByLabel("Address").fill(`${url}?key=sesame`);
  await submit(page, "Save");
  const edited = await storedServers(page);
  await pasteConfig(page, file("eu"));
  await sees(page.locator(".found li").last(), "Already added");
  await page.getByLabel("URL or config").fill(JSON.stringify(file("us")));
  await sees(page, "Updates the one you have");
  await submit(page, "Add");
  const headers = { "X-Key": "hunter2", "X-Region": "us" };
  assert.deepEqual(await storedServers(page), { ...edited, mine: { url: `${url}?key=sesame`, headers } });
  await button(page, "Undo").click();
  assert.deepEqual(await storedServers(page), edited);
});

test("two tabs that edit one server keep each other's fields", async (t) => {
  const page = await open(t);
  const { url } = await addPlain(t, page, { one: says("1") });
  const other = await openSecondTab(page);
  for (const [tab, header] of [
    [page, "X-One"],
    [other, "X-Two"],
  ]) {
    await pressOnCard(tab, "plain", "Edit");
    await addHeader(tab, header, "yes");
    await tab.getByLabel("Store keys").check();
  }
  await page.getByLabel("Seconds to wait").fill("90");
  await other.getByLabel("Client id").fill("mine");
  await submit(page, "Save");
  await other.waitForFunction(() => localStorage.getItem("mcp-chat").includes("X-One"));
  await submit(other, "Save");
  const headers = { "X-One": "yes", "X-Two": "yes" };
  assert.deepEqual(await storedServers(other), { plain: { url, timeout: 90_000, headers } });
  assert.deepEqual(JSON.parse(await stored(other)).clientIds, [["plain", "mine"]]);
});

test("less history is offered only where it may help, and can be undone", async (t) => {
  const busy = { status: 503, text: "Overloaded" };
  const turns = [{ calls: [[/dump/, {}]] }, busy, busy, busy, { status: 400, text: "Too long" }];
  const { page, sent } = await chatWith(t, [...turns, { text: "Shorter." }, { text: "Whole." }]);
  await addPlain(t, page, { dump: says(`${"word ".repeat(1000)}verdict${" word".repeat(1000)}`) });
  await say(page, "Dump");
  await button(page, "Allow once").click();
  await sees(page, "Overloaded");
  await button(page, "Try again").waitFor();
  assert.equal(await button(page, "Try with less history").count(), 0);
  await button(page, "Try again").click();
  await button(page, "Try with less history").click();
  await sees(page, "Shorter.");
  await turnEnded(page);
  assert.doesNotMatch(sent(-1), /verdict/);
  await reload(page);
  await button(page, "Give the model everything again").click();
  await say(page, "And?");
  await sees(page, "Whole.");
  assert.match(sent(-1), /"role":"tool".*verdict/);
});

test("Undo of a deletion keeps what another tab has said since", async (t) => {
  const { page } = await chatWith(t, [{ text: "Begun." }, { text: "Newer." }]);
  await say(page, "Start");
  await sees(page, "Begun.");
  const other = await openSecondTab(page);
  await reopen(other, "Start");
  await sees(other, "Begun.");
  await goTo(page, "History");
  await button(page, "Delete: Start").click();
  await button(page, "Undo").waitFor();
  await say(other, "More");
  await sees(other, "Newer.");
  await turnEnded(other);
  await button(page, "Undo").click();
  await listed(page, "Start").nth(1).waitFor();
  await reload(other);
  await sees(other, "Newer.");
});

test("Edit the message keeps the app's state, and the draft of a new chat", async (t) => {
  const refusal = { status: 400, text: "No" };
  const turns = [
    refusal,
    { calls: [[/modern.*roll_dice/, {}]] },
    { text: "Rolled." },
    refusal,
    { text: "Noted." },
  ];
  const { page, sent } = await chatWith(t, turns);
  await say(page, "Roll");
  await button(page, "Edit the message").waitFor();
  await button(page, "New chat").click();
  await messageBox(page).fill("Another thought");
  await reopen(page, "Roll");
  await button(page, "Edit the message").click();
  await button(page, "Send").click();
  await button(page, "Allow once").click();
  await sees(page, "Rolled.");
  await button(page.frameLocator("iframe").frameLocator("iframe"), "Roll again").click();
  await button(page, "Allow once").click();
  await page.locator(".composer .attachment").waitFor();
  await say(page, "And now?");
  await button(page, "Edit the message").click();

  await button(page, "New chat").click();
  assert.equal(await messageBox(page).inputValue(), "Another thought");
  await reopen(page, "Roll");
  await page.locator(".composer .attachment").waitFor();
  await button(page, "Send").click();
  await sees(page, "Noted.");
  assert.match(sent(-1), /reports its state.*And now/);
});

test("a model's key that is typed before its address stays, without what cannot be seen", async (t) => {
  const page = await open(t);
  await button(page, "Choose a model").click();
  await page.getByLabel("Provider").selectOption("openai");
  await page.getByLabel("API key").fill("secret\u200b-key");
  await page.getByLabel("Address", { exact: true }).pressSequentially("http://127.0.0.1:1/v1");
  assert.equal(await page.getByLabel("API key").inputValue(), "secret-key");
});

test("what was typed for a removed server, and its results, do not show under a new one of its name", async (t) => {
  const page = await open(t);
  async function measure() {
    await addServer(page, "mine", examples.modern);
    await sees(serverCard(page, "mine"), "9 tools");
    await explore(page, "Tools", "Measure a text", 2);
    return page.getByRole("textbox", { name: "Text" });
  }
  await (await measure()).fill("hunter2");
  await button(page, "Run").click();
  await sees(callCard(page, "Measure a text"), "longestWord");
  await pressOnCard(page, "mine", "Remove");
  assert.equal(await (await measure()).inputValue(), "");
  assert.equal(await page.getByRole("article").count(), 0);
  await goTo(page, "Messages");
  await sees(page.locator(".traffic"), "tools/list");
  assert.doesNotMatch(await page.locator(".traffic").innerText(), /tools\/call/);
});
