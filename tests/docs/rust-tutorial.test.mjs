// The tutorial's files, as they stand in the manual, built and run in Chromium. Rustdoc compiles the page's other code.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { read, write } from "../../scripts/lib/files.mjs";
import { startServers } from "../auth/support/servers.mjs";
import { openPage, serveRustApp, signIn } from "../e2e/support/rust-site.mjs";
import { serveModel } from "../servers/chat-completions.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { snippets } from "./markdown.mjs";

const FOLDER = "target/rust-tutorial";
const blocks = (language) => snippets("docs/rust.md", [language]).map(({ code }) => code);
const [main, callTool, takeTurn] = blocks("rust");

const browser = await launchBrowser();
after(() => browser.close());

test("the Rust tutorial signs in, calls a tool, and takes a model's turn", async (t) => {
  const { server } = await startServers(t);
  const model = await serveModel(t, [
    ["notes__whoami", "{}"],
    ["user__language", "{}"],
  ]);
  write(`${FOLDER}/Cargo.toml`, `${blocks("toml")[0].replace("../mcp-wasm-client", "../..")}\n[workspace]\n`);
  write(`${FOLDER}/Cargo.lock`, read("Cargo.lock"));
  write(`${FOLDER}/index.html`, blocks("html")[0]);
  write(`${FOLDER}/src/main.rs`, main.replace("https://example.com/mcp", server.url));

  async function openWith(work) {
    write(`${FOLDER}/src/work.rs`, work);
    const site = await serveRustApp(FOLDER, "notes");
    t.after(site.stop);
    const { page, shows } = await openPage(t, browser, site);
    await shows("#output", "Ready.");
    await page.click("#run");
    await shows("#output", "Call sign_in() from a click.");
    await signIn(page);
    await shows("#output", "Signed in.");
    await page.reload();
    await shows("#output", "Ready.");
    return { page, shows };
  }

  const first = await openWith(callTool);
  await first.page.click("#run");
  await first.shows("#output", /^user$/);

  const { page, shows } = await openWith(takeTurn.replace(/"http:\/\/127[^"]+"/, `"${model.url}"`));
  const questions = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.message());
    dialog.accept("Welsh");
  });
  await page.click("#run");
  await shows("#output", "user | Welsh");
  assert.deepEqual(questions.sort(), [
    "Run language on user with {}?",
    "Run whoami on notes with {}?",
    "Which language?",
  ]);
});
