// Each tutorial's app is built as its page says, from the tarball and outside the checkout, and is then used.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { answerConsent } from "../auth/support/authorization-server.mjs";
import { startServers } from "../auth/support/servers.mjs";
import { serveModel } from "../host/model.mjs";
import { serveCalculator } from "../packaging/support/server.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { listen } from "../support/listen.mjs";
import { snippets } from "./markdown.mjs";
import { followTutorial } from "./tutorial.mjs";

const browser = await launchBrowser();
after(() => browser.close());

async function newUser(t, origin) {
  const context = await browser.newContext();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(origin);
  return page;
}

const press = (page, name) => page.getByRole("button", { name }).click({ noWaitAfter: true });

test("the page", async (t) => {
  const app = await followTutorial(t, "docs/tutorial-page.md");
  const open = async (t, url) => {
    app.saveFiles(url);
    return newUser(t, await app.serve(t, (port) => `${app.command} --host 127.0.0.1 --port ${port}`));
  };

  await t.test("signs in, runs a tool, and is still signed in after a reload", async (t) => {
    const { server, authorization } = await startServers(t);
    const page = await open(t, server.url);
    const [popup] = await Promise.all([page.context().waitForEvent("page"), press(page, "Sign in")]);
    await Promise.all([popup.waitForEvent("close"), press(popup, "Allow")]);
    await press(page, "Run");
    await page.getByText("read done").waitFor();

    await page.reload();
    await page.getByLabel("Tool").selectOption("whoami");
    await press(page, "Run");
    await page.getByText("user", { exact: true }).waitFor();
    assert.equal(authorization.count("token"), 1);
  });

  await t.test("reaches a server without CORS through the relay's recipe for Vite", async (t) => {
    const calculator = await serveCalculator();
    t.after(calculator.stop);
    const withoutCors = await listen(async (request, response) => {
      const { method, headers } = request;
      if (method !== "POST") return response.writeHead(405).end();
      const reply = await fetch(calculator.url, { method, headers, body: request, duplex: "half" });
      response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") });
      response.end(await reply.text());
    });
    t.after(withoutCors.stop);
    const page = await open(t, `${withoutCors.origin}/mcp`);
    await page.getByText("CORS blocks this page").waitFor();

    const [{ code }] = snippets("docs/relay.md", ["js"]);
    await app.run("npm install @hono/node-server");
    app.save("vite.config.mjs", code.replace("https://example.com", withoutCors.origin));
    const main = readFileSync(join(app.folder, "main.js"), "utf8").replace("{ auth,", "{ auth, fetch,");
    app.save(
      "main.js",
      `import { relayFetch } from "mcp-wasm-client/relay";\nconst fetch = relayFetch("/relay");\n${main}`,
    );
    await page.goto(await app.serve(t, (port) => `${app.command} --host 127.0.0.1 --port ${port}`));
    await page.getByRole("spinbutton").first().fill("40");
    await page.getByRole("spinbutton").last().fill("2");
    await press(page, "Run");
    await page.getByText("42", { exact: true }).waitFor();
  });
});

test("the chat writes a file once the user agrees, and not before", async (t) => {
  const app = await followTutorial(t, "docs/tutorial-chat.md");
  app.saveFiles();
  const write = (content) => [["files__write_file", { path: "list.txt", content }]];
  const model = await serveModel("openai-chat", [write("Milk"), "Saved.", write("Nothing"), "Left alone."]);
  t.after(model.stop);

  const env = { ...app.env, OPENAI_BASE_URL: model.origin };
  const chat = spawn(app.command, { shell: true, cwd: app.folder, env, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => chat.stdin.end());
  const typed = ["Write a list", "y", "Change it", "n", ""];
  let output = "";
  chat.stdout.on("data", (text) => {
    output += text;
    if (/(>|\(y\/n\)) $/.test(output)) chat.stdin.write(`${typed.shift()}\n`);
  });

  assert.deepEqual(await once(chat, "close"), [0, null]);
  assert.match(output, /files: connected.*write_file.*Milk.*Saved\..*Nothing.*Left alone\./s);
  assert.equal(readFileSync(join(app.folder, "notes/list.txt"), "utf8"), "Milk");
  assert.match(model.requests[3].messages.at(-1).content, /denied/);
});

test("the backend keeps two users apart, also in its next process", async (t) => {
  const { server } = await startServers(t);
  const app = await followTutorial(t, "docs/tutorial-backend.md");
  app.saveFiles(server.url);
  const serve = () => app.serve(t, (port) => `PORT=${port} ${app.command}`);
  const origin = await serve();

  const pages = {};
  for (const user of ["first", "second"]) {
    const page = await newUser(t, origin);
    const link = await page.getByRole("link", { name: "Sign in" }).getAttribute("href");
    const redirect = await page.request.get(origin + link, { maxRedirects: 0 });
    await page.goto(String(await answerConsent("allow", user)(new URL(redirect.headers().location))));
    pages[user] = page;
  }

  for (const address of [origin, await serve()]) {
    for (const [user, page] of Object.entries(pages)) {
      await page.goto(address);
      await Promise.all([page.waitForURL("**/call"), press(page, "Run whoami")]);
      assert.deepEqual(JSON.parse(await page.locator("pre").textContent()).content, [
        { type: "text", text: user },
      ]);
    }
  }
});
