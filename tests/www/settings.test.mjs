// Adding, changing and removing servers, and what is stored of that.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { serveModel } from "./support/models.mjs";
import { says, servePlain } from "./support/plain-server.mjs";
import {
  addServer,
  assertAccessible,
  button,
  everythingStored,
  expand,
  openSecondTab,
  pasteConfig,
  reload,
  say,
  sees,
  serverCard,
  stored,
  useSite,
} from "./support/site.mjs";

const { open } = await useSite();

const TOOLS = { one: says("1"), two: says("2"), three: says("3") };
const names = (page) => page.locator(".server-head strong").allTextContents();
const toggle = (scope, name) => scope.getByRole("switch", { name, exact: true }).click();

test("settings that the first release stored open whole", async (t) => {
  const server = await servePlain(t, TOOLS);
  server.refuse = ({ url, headers }) =>
    url !== "/mcp?key=url-secret" && headers["x-key"] !== "header-secret" && 401;
  const model = await serveModel(t, "openai", [{ text: "Hello." }]);
  // The fixture is as that release's page wrote it. Only the ports differ from run to run.
  const settings = readFileSync(new URL("fixtures/settings-0.1.0.json", import.meta.url), "utf8")
    .replaceAll("http://127.0.0.1:18701", server.origin)
    .replaceAll("http://127.0.0.1:18702/v1", model.url);
  const page = await open(t);
  await page.evaluate((text) => localStorage.setItem("mcp-chat", text), settings);
  await page.reload();
  await sees(serverCard(page, "modern"), "8 tools");
  await sees(serverCard(page, "legacy"), "Off");
  await sees(serverCard(page, "by-url"), "2 tools");
  await sees(serverCard(page, "by-header"), "1 tool");
  await sees(serverCard(page, "resting"), "Off");
  await say(page, "Hi");
  await sees(page, "Hello.");
  assert.equal(model.requests[0].key, "Bearer model-secret");
  const offered = model.requests[0].tools.map((tool) => tool.function.name);
  assert.deepEqual(
    offered.filter((name) => name.startsWith("by-")),
    ["by-url__one", "by-url__three", "by-header__one"],
  );
  assert.equal(await stored(page), settings);

  await toggle(page, "Use legacy");
  const [before, after] = [settings, await stored(page)].map((text) => JSON.parse(text));
  assert.deepEqual([after.servers, after.model], [before.servers, before.model]);
});

test("a key in a URL is not stored unasked, and is shown nowhere", async (t) => {
  const server = await servePlain(t, TOOLS);
  const key = "k7Qx2mZ9pL4vT8wR";
  const urls = [`${server.url}?api_key=${key}`, `${server.url}?${key}`, `${server.origin}/s/${key}/mcp`];
  const page = await open(t);
  await pasteConfig(page, { mcpServers: Object.fromEntries(urls.map((url, n) => [`s${n}`, { url }])) });
  await sees(page, "?api_key=•••");
  assert.doesNotMatch(await page.locator(".found").innerHTML(), new RegExp(key));
  await button(page, "Add 3 servers").click();
  await sees(page, "27 tools");
  server.refuse = () => 404;
  await toggle(page, "Use s2");
  await toggle(page, "Use s2");
  await serverCard(page, "s2").getByRole("alert").waitFor();
  for (const name of ["s0", "s1", "s2"]) await expand(serverCard(page, name));
  await button(page, "Messages").click();
  await page.evaluate(async () => {
    for (const entry of document.querySelectorAll(".traffic details")) entry.open = true;
  });
  await sees(page.locator(".traffic"), "/s/•••/mcp");
  assert.doesNotMatch(await page.content(), new RegExp(key));
  assert.doesNotMatch(await everythingStored(page), new RegExp(key));

  server.refuse = () => {};
  await button(serverCard(page, "s0"), "Edit").click();
  assert.equal(await page.getByLabel("Address").getAttribute("type"), "password");
  await page.getByLabel("Store keys").check();
  await button(page, "Save").click();
  await reload(page);
  await sees(serverCard(page, "s0"), "3 tools");
  assert.deepEqual(await names(page), ["modern", "legacy", "s0"]);
});

test("two tabs follow each other's switches and removals, without reconnecting for a tool", async (t) => {
  const server = await servePlain(t, TOOLS);
  const page = await open(t);
  await addServer(page, "plain", server.url);
  const other = await openSecondTab(page);
  const [card, otherCard] = [page, other].map((tab) => serverCard(tab, "plain"));
  for (const each of [card, otherCard]) {
    await sees(each, "3 tools");
    await expand(each);
  }
  // The second tab starts from the cache, and checks its handshake behind the scenes.
  while (server.methods.filter((method) => method === "notifications/initialized").length < 2)
    await sleep(20);
  server.methods.length = 0;
  await toggle(card, "one");
  await toggle(otherCard, "two");
  await toggle(other, "Use legacy");
  for (const tab of [page, other]) await sees(tab.locator(".composer"), "10 tools");
  assert.deepEqual(JSON.parse(await stored(page)).servers[0][1].excludeTools.toSorted(), ["one", "two"]);
  assert.ok(!server.methods.includes("initialize"));

  await button(card, "Remove").click();
  await otherCard.waitFor({ state: "detached" });
  await toggle(other, "Use legacy");
  assert.deepEqual(JSON.parse(await stored(other)).servers, []);

  await button(page, "Undo").click();
  for (const each of [card, otherCard]) await sees(each, "1 tool");
});

test("a wrong key is called that, and the server can be edited", async (t) => {
  const server = await servePlain(t, TOOLS);
  server.refuse = ({ headers }) => headers.authorization !== "Bearer right" && 401;
  const page = await open(t);
  await addServer(page, "keyed", server.url, { headers: { Authorization: "Bearer wrong" } });
  await sees(serverCard(page, "keyed"), "Key refused");
  await button(page, "Change the key").click();
  await page.getByLabel("Header value").fill("Bearer right");
  await assertAccessible(page);
  await page.getByLabel("Name", { exact: true }).fill("modern");
  await button(page, "Save").click();
  await sees(page, "Another server has that name.");
  await page.getByLabel("Name", { exact: true }).fill("renamed");
  await button(page, "Save").click();
  await sees(serverCard(page, "renamed"), "3 tools");
  assert.deepEqual(await names(page), ["modern", "legacy", "renamed"]);
  assert.doesNotMatch(await everythingStored(page), /Bearer right/);
});

test("a wrong key in a URL is not called a missing sign-in, on the card, in Explore or in Messages", async (t) => {
  const server = await servePlain(t, TOOLS);
  server.refuse = () => 401;
  const page = await open(t);
  await addServer(page, "by-query", `${server.url}?apiKey=wrong`);
  await addServer(page, "by-path", `${server.origin}/s/k7Qx2mZ9pL4vT8wR/mcp`);
  await sees(serverCard(page, "by-query"), "Key refused");
  await button(serverCard(page, "by-path"), "Change the key").waitFor();
  await button(page, "Explore").click();
  await sees(page, /"by-query". The server did not accept its key/);
  await sees(page, /"by-path". The server did not accept its key/);
  await button(page, "Messages").click();
  await sees(page.locator(".traffic"), "Key refused");
  assert.doesNotMatch(await page.locator("body").innerText(), /Sign-in needed/);
});

test("a new key in a URL's path updates its server, which stays stored if it was", async (t) => {
  const server = await servePlain(t, TOOLS);
  const file = (key) => ({ mcpServers: { hosted: { url: `${server.origin}/s/${key}/mcp` } } });
  const page = await open(t);
  await pasteConfig(page, file("k7Qx2mZ9pL4vT8wR"));
  await page.getByLabel("Store keys").check();
  await button(page, "Add").click();
  await pasteConfig(page, file("b3Nw8rY1cJ6hD0sF"));
  await sees(page, "Updates the one you have");
  await button(page, "Add").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.deepEqual(
    JSON.parse(await stored(page)).servers,
    Object.entries(file("b3Nw8rY1cJ6hD0sF").mcpServers),
  );
});

test("a file that is pasted again adds nothing twice, and updates a key", async (t) => {
  const server = await servePlain(t, TOOLS);
  const file = (key) => ({
    mcpServers: { open: { url: server.url }, keyed: { url: server.url, headers: { "X-Key": key } } },
  });
  const page = await open(t);
  await pasteConfig(page, file("old"));
  await button(page, "Add 2 servers").click();
  await expand(serverCard(page, "keyed"));
  await toggle(serverCard(page, "keyed"), "one");

  await pasteConfig(page, file("new"));
  await sees(page, "Already added");
  await sees(page, "Updates the one you have");
  const updated = page.waitForRequest((request) => request.headers()["x-key"] === "new");
  await button(page, "Add").click();
  await updated;
  await sees(serverCard(page, "keyed"), "2 tools");
  assert.deepEqual(await names(page), ["modern", "legacy", "open", "keyed"]);
});

test("no secret is asked for a server that a page cannot start", async (t) => {
  const page = await open(t);
  const variable = (name) => `\${${name}}`;
  await pasteConfig(page, {
    mcpServers: {
      local: { command: "npx", args: ["some-server"], env: { TOKEN: variable("LOCAL_TOKEN") } },
      remote: { url: `${variable("BASE")}/mcp`, headers: { "X-Key": variable("REMOTE_TOKEN") } },
    },
  });
  await page.getByLabel("REMOTE_TOKEN").waitFor();
  assert.equal(await page.locator("dialog [type=password]").count(), 2);
  await sees(page.getByRole("alert"), /local: .*local program/);
  assert.doesNotMatch(await page.locator("dialog").innerText(), /LOCAL_TOKEN/);
});
