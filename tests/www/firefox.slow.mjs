// The page's main flows in Firefox, one after the other in one profile.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startSite } from "../../www/server/site.mjs";
import { startAuthorizationServer } from "../auth/support/authorization-server.mjs";
import { startProtectedServer } from "../auth/support/protected-server.mjs";
import { openFirefox } from "./support/firefox.mjs";
import { serveModel } from "./support/models.mjs";
import { says, servePlain } from "./support/plain-server.mjs";

test("Firefox", async (t) => {
  const site = await startSite();
  t.after(site.stop);
  const model = await serveModel(t, "openai", []);
  const page = await openFirefox(t);
  await page.resize(1200, 900);
  await page.visit(site.origin);
  await page.sees("(\\d tools[^]*){2}", ".servers");

  async function run(title) {
    await page.press("Explore");
    await page.click(".entries button", `^${title}`);
    await page.press("Run$");
  }
  async function add(name, url) {
    await page.press("Add a server");
    await page.fill("URL or config", JSON.stringify({ mcpServers: { [name]: { url } } }));
    await page.sees(name, ".found");
    await page.press("Add$");
  }
  async function say(text, ...turns) {
    model.turns.push(...turns);
    await page.press("Chat");
    await page.fill("^Message", text);
    await page.press("Send");
  }

  await t.test("a tool asks through a form, and another shows its app", async () => {
    await run("Book a table");
    await page.fill("^Name", "Guest");
    await page.press("Accept");
    await page.sees("Done[^]*Guest", ".call");
    await run("Roll dice");
    await page.enterFrame();
    await page.enterFrame();
    await page.sees("Total: \\d+");
    await page.leaveFrames();
  });

  await t.test("a model calls a tool with approval, and a reload keeps that and the draft", async () => {
    await page.press("Chat");
    await page.press("Choose a model");
    await page.fill("^Address", model.url);
    await page.fill("^Model name", "scripted");
    await page.press("Save");
    await say("Add", { calls: [["modern__add", { a: 70, b: 7 }]] }, { text: "It is **77**." });
    await page.press("Allow once");
    await page.sees("^77$", ".markdown strong");
    assert.equal(model.requests[1].messages.at(-1).content, "77");
    await page.sees("Send", ".send");
    await page.fill("^Message", "Unsent");
    await page.reload();
    await page.sees("Done[^]*It is 77", ".transcript");
    model.turns.push({ text: "Half", hold: true });
    await page.press("Send");
    await page.sees("Unsent[^]*Half", ".transcript");
    await page.press("Stop");
    await page.sees("Stopped", ".transcript");
  });

  await t.test("a server without CORS is reached through the relay", async (t) => {
    const server = await servePlain(t, { greet: says("Hello from afar") }, { cors: false });
    await add("closed", server.url);
    await page.press("Use the relay");
    await run("greet");
    await page.sees("Hello from afar", ".call");
  });

  await t.test("a sign-in through a popup outlives a reload", async (t) => {
    const authorization = await startAuthorizationServer();
    const server = await startProtectedServer(authorization);
    t.after(() => Promise.all([server.stop(), authorization.stop()]));
    await add("private", server.url);
    await page.press("Sign in");
    await page.inPopup(() => page.press("Allow"));
    await page.sees("private[^]*3 tools", ".server");
    await page.reload();
    await run("read");
    await page.sees("read done", ".call");
  });

  await t.test("a deleted conversation leaves the focus close by, and can be brought back", async () => {
    await page.press("History");
    await page.press("Delete: Add");
    await page.sees("kept here", "main:focus-within");
    await page.press("Undo");
    await page.click(".conversations .lines", "^Add");
    await page.sees("It is 77", ".transcript");
  });
});
