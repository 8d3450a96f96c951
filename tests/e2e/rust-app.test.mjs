// examples/rust-app in Chromium, against servers on the official SDK and oidc-provider.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { read } from "../../scripts/lib/files.mjs";
import { output } from "../../scripts/lib/run.mjs";
import { WASM_TARGET } from "../../scripts/lib/toolchain.mjs";
import { startServers } from "../auth/support/servers.mjs";
import { serveModel } from "../servers/chat-completions.mjs";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, LAST_LEGACY } from "../servers/revisions.mjs";
import { NAME_FORM } from "../servers/workshop.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { openPage, serveRustApp, signIn } from "./support/rust-site.mjs";

let browser;
let site;

before(async () => {
  site = await serveRustApp("examples/rust-app", "rust-app", "--locked");
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  site?.stop();
});

async function openApp(t, revision) {
  const server = await serveHttp({ revision });
  t.after(server.stop);
  const { page, shows } = await openPage(t, browser, site);

  async function add(name, url) {
    await page.fill("#name", name);
    await page.fill("#url", url);
    await page.click("#add");
  }
  /** Answers the topmost dialog, and gives its question. */
  async function answer(choose, text) {
    const dialog = await page.locator("dialog[open]").first().elementHandle();
    const question = await dialog.$eval("pre", ({ textContent }) => textContent);
    if (text) await (await dialog.$("input")).fill(text);
    const button = await dialog.$(`[value=${typeof choose === "string" ? choose : choose(question)}]`);
    await button.click();
    return question;
  }
  async function call(tool, values) {
    await page.fill("#tool", tool);
    await page.fill("#arguments", JSON.stringify(values));
    await page.click("#call");
    assert.ok((await answer("accept")).startsWith(`Run ${tool} on workshop?`));
  }
  await add("workshop", server.url);
  await shows("#servers li", "workshop: Connected");
  return { server, page, shows, add, answer, call };
}

test("an app gets no export of the npm package's, and only the crates of its features", () => {
  assert.doesNotMatch(read("target/sites/rust-app/rust-app.d.ts"), /^export (class|function (?!initSync))/m);
  const tree = ["tree", "--locked", "--target", WASM_TARGET, "--edges", "normal", "--prefix", "none"];
  const [whole, clientOnly] = ["rust-app", "mcp-wasm-client"].map((name) =>
    output("cargo", [...tree, "-p", name]),
  );
  assert.match(whole, /^sha2 /m);
  assert.doesNotMatch(whole, /^(talc|toml) /m);
  assert.doesNotMatch(clientOnly, /^(talc|toml|sha2|strsim) /m);
});

test("signs in, stays signed in after a reload, and takes a model's turn across two servers", async (t) => {
  const { authorization, server: notes } = await startServers(t);
  const model = await serveModel(t, [
    ["notes__whoami", "{}"],
    ["workshop__echo", '{"word":"<b>größe</b>"}'],
  ]);
  const { server: workshop, page, shows, add, answer } = await openApp(t, LAST_LEGACY);
  await add("notes", notes.url);
  await shows("#servers li", /notes: NeedsAuth .*sign_in\(\)/);
  await signIn(page);
  await shows("#tools li", "notes__whoami");

  async function reloadAndSend() {
    await page.reload();
    await shows("#tools li", "notes__whoami");
    await shows("#tools li", "workshop__echo");
    await page.fill("#model-url", model.url);
    await page.fill("#message", "Who am I?");
    await page.click("#send");
  }
  await reloadAndSend();
  await page.locator("dialog[open]").nth(1).waitFor();
  assert.deepEqual(workshop.messages("tools/call"), []);
  const choose = (question) => (question.includes("on notes") ? "always" : "accept");
  const first = await answer(choose);
  assert.notEqual(await answer(choose), first);
  await shows("#output", 'user | {"word":"<b>größe</b>"}');
  const [{ tools, messages }] = model.messages();
  assert.ok(tools.some((tool) => tool.function.name === "notes__whoami"));
  assert.match(messages[0].content, /workshop[\s\S]*Measure twice\./);

  // Only the "always" outlasts a reload.
  await reloadAndSend();
  assert.match(await answer("decline"), /^Run echo on workshop\?/);
  await shows("#output", /^user \| .*denied/);
  assert.equal(workshop.messages("tools/call").length, 1);
  assert.deepEqual([authorization.count("authorization"), authorization.count("token")], [1, 1]);
  assert.ok(workshop.requests.every(({ headers }) => !headers.authorization));

  await page.fill("#url", notes.url);
  await page.click("#sign-out");
  await shows("#servers li", "notes: NeedsAuth");
  await page.locator("#tools li", { hasText: "notes__whoami" }).waitFor({ state: "detached" });
});

for (const revision of ERAS) {
  describe(revision, () => {
    test("lists and calls tools, with progress, errors and changes", async (t) => {
      const { shows, call } = await openApp(t, revision);
      await shows("#tools li", "cut-stream");
      await call("echo", { word: "<b>größe</b>" });
      await shows("#output", '{"word":"<b>größe</b>"}');
      await call("count", { total: 3 });
      await shows("#progress", /Done.*Step 3/);
      await call("fail", { code: -32050, message: "Out of paint" });
      await shows("#output", /^Rpc: .*Out of paint/);
      await call("announce", {
        event: "toolsChanged",
        tool: { name: "fresh", inputSchema: { type: "object" } },
      });
      await shows("#tools li", "fresh");
    });

    test("puts a form and a sampling request to the user", async (t) => {
      const { page, shows, answer, call } = await openApp(t, revision);
      const messages = [{ role: "user", content: { type: "text", text: "Name a colour." } }];
      const form = { method: "elicitation/create", params: NAME_FORM };
      const sampling = { method: "sampling/createMessage", params: { messages, maxTokens: 5 } };
      await call("ask", { rounds: [[form], [sampling]] });
      assert.match(await answer("accept", '{ "name": "Ada" }'), /^Who are you\?/);
      assert.equal(await answer("accept", "Amber"), "Name a colour.");
      await shows("#output", "Amber");
      assert.deepEqual(JSON.parse(await page.textContent("#output")), [
        { action: "accept", content: { name: "Ada" } },
        { model: "the user", role: "assistant", content: { type: "text", text: "Amber" } },
      ]);
    });
  });
}

test("a server that is replaced has its session ended", async (t) => {
  const { server, page, shows } = await openApp(t, LAST_LEGACY);
  const [first] = server.sessions.keys();
  const ended = page.waitForResponse((response) => response.request().method() === "DELETE");
  await page.click("#add");
  await ended;
  await shows("#servers li", "workshop: Connected");
  assert.equal(server.sessions.size, 1);
  assert.ok(!server.sessions.has(first));
});
