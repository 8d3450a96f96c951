// However an app leaves the page, it is told first, and can still save through its server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { McpServer } from "@modelcontextprotocol/server";
import { serveMcp } from "../../www/server/mcp.mjs";
import {
  addServer,
  answer,
  button,
  callCard,
  expand,
  explore,
  openSecondTab,
  reopen,
  say,
  sees,
  serverCard,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { chatWith, origin: pageOrigin } = await useSite();

const APP = `<!doctype html><p></p><script>
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  let teardown;
  addEventListener("message", ({ data: { id, method } }) => {
    if (id === "hello") post({ method: "ui/notifications/initialized" });
    if (method === "ui/notifications/tool-result") document.querySelector("p").append("Editing");
    if (id === "save") post({ id: teardown, result: {} });
    if (method !== "ui/resource-teardown") return;
    teardown = id;
    post({ id: "save", method: "tools/call", params: { name: "save" } });
  });
  post({ id: "hello", method: "ui/initialize", params: { appCapabilities: {} } });
</script>`;

async function serveNotes(t) {
  const resourceUri = "ui://notes/app.html";
  const notes = { saves: 0 };
  function createServer() {
    const server = new McpServer({ name: "notes", version: "1" });
    server.registerTool("edit_note", { _meta: { ui: { resourceUri } } }, () => ({
      content: [{ type: "text", text: "A plain note" }],
    }));
    server.registerTool("save", { _meta: { ui: { visibility: ["app"] } } }, () => {
      notes.saves++;
      return { content: [] };
    });
    server.registerResource("app", resourceUri, {}, () => ({
      contents: [{ uri: resourceUri, mimeType: "text/html;profile=mcp-app", text: APP }],
    }));
    return server;
  }
  const server = await serveMcp({ era: "legacy", createServer, pageOrigin });
  t.after(server.stop);
  return Object.assign(notes, server);
}

const appRuns = (page) => sees(page.frameLocator("iframe").frameLocator("iframe"), "Editing");

/** The page, with an earlier conversation and an app in the open one. `savesOnce` waits for one app to end. */
async function withApp(t) {
  const turns = [{ text: "Hello." }, { calls: [[/edit_note/, {}]] }, { text: "Opened." }];
  const [{ page }, notes] = await Promise.all([chatWith(t, turns), serveNotes(t)]);
  await addServer(page, "notes", notes.url);
  await sees(serverCard(page, "notes"), "2 tools");
  await say(page, "Earlier");
  await sees(page, "Hello.");
  await button(page, "New chat").click();
  await say(page, "My note");
  await button(page, "Allow once").click();
  await appRuns(page);
  await turnEnded(page);
  async function savesOnce() {
    await answer(page, "save", "Allow once");
    await page.locator("body > iframe").waitFor({ state: "detached" });
    assert.equal(notes.saves, 1);
    notes.saves = 0;
  }
  return { page, notes, savesOnce };
}

test("an app saves when its conversation or its place in Explore goes, and runs on behind another view", async (t) => {
  const { page, notes, savesOnce } = await withApp(t);
  for (const view of ["Messages", "Explore", "History", "Chat"]) await button(page, view).click();
  await appRuns(page);
  assert.deepEqual([notes.saves, await page.getByRole("dialog").count()], [0, 0]);

  await button(page, "New chat").click();
  await savesOnce();
  await reopen(page, "My note");
  await appRuns(page);
  await reopen(page, "Earlier");
  await savesOnce();
  await reopen(page, "My note");
  await appRuns(page);
  await button(page, "History").click();
  await button(page, "Delete: My note").click();
  await savesOnce();

  await explore(page, "Tools", "edit_note");
  await button(page, "Run").click();
  await appRuns(page);
  await button(page, "Prompts").click();
  await savesOnce();
});

test("an app saves before its server is switched off, moved or removed, in this tab or another", async (t) => {
  const { page, notes, savesOnce } = await withApp(t);
  const card = serverCard(page, "notes");
  await card.getByRole("switch").click();
  await savesOnce();
  await sees(card, "Off");
  await sees(callCard(page, "edit_note"), "A plain note");
  await card.getByRole("switch").click();
  await appRuns(page);

  await expand(card);
  await button(card, "Remove").click();
  await savesOnce();
  await button(page, "Undo").click();
  await appRuns(page);

  const other = await openSecondTab(page);
  await serverCard(other, "notes").getByRole("switch").click();
  await savesOnce();
  await sees(card, "Off");
  await serverCard(other, "notes").getByRole("switch").click();
  await appRuns(page);

  const moved = await serveNotes(t);
  await expand(card);
  await button(card, "Edit").click();
  await page.getByLabel("Address").fill(moved.url);
  await button(page, "Save").click();
  await savesOnce();
  await appRuns(page);
  assert.deepEqual([notes.saves, moved.saves], [0, 0]);
});
