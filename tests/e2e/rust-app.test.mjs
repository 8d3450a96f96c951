// examples/rust-app, built the way Trunk builds a crate that depends on this one, in Chromium.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { read } from "../../scripts/lib/files.mjs";
import { output, ROOT, run } from "../../scripts/lib/run.mjs";
import { ensureBuildTools, WASM_TARGET } from "../../scripts/lib/toolchain.mjs";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, LAST_LEGACY } from "../servers/revisions.mjs";
import { NAME_FORM } from "../servers/workshop.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { listen } from "../support/listen.mjs";

const MANIFEST = ["--locked", "--manifest-path", join(ROOT, "examples/rust-app/Cargo.toml")];
const DIST = join(ROOT, "target/rust-app");
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };
const LOADER = '<script type="module">import init from "/rust-app.js"; await init();</script>';

let browser;
let site;

function build() {
  ensureBuildTools();
  const target = ["--target", WASM_TARGET, "--target-dir", join(ROOT, "target")];
  // From elsewhere, cargo does not see this repository's .cargo/config.toml.
  run("cargo", ["build", ...MANIFEST, ...target], { cwd: tmpdir() });
  rmSync(DIST, { recursive: true, force: true });
  run("wasm-bindgen", [`target/${WASM_TARGET}/debug/rust-app.wasm`, "--target", "web", "--out-dir", DIST]);
}

function serveSite({ url }, response) {
  if (url === "/") {
    const html = read("examples/rust-app/index.html").replace(/<link data-trunk[^>]*>/, LOADER);
    return response.writeHead(200, { "content-type": "text/html" }).end(html);
  }
  const file = join(DIST, url);
  if (!TYPES[extname(file)] || !existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(file)] }).end(readFileSync(file));
}

before(async () => {
  build();
  site = await listen(serveSite);
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  site?.stop();
});

async function openApp(t, revision) {
  const server = await serveHttp({ revision });
  t.after(server.stop);
  const page = await browser.newPage();
  t.after(() => page.close());
  const crashes = [];
  page.on("pageerror", (error) => crashes.push(error));
  t.after(() => assert.deepEqual(crashes, []));

  const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  await page.goto(site.origin);
  await shows("#status", "Not connected");
  await page.fill("#url", server.url);
  await page.fill("#token", "t0ken");
  await page.click("#connect");
  await shows("#status", `Connected to workshop (${revision})`);

  async function call(tool, values) {
    await page.fill("#tool", tool);
    await page.fill("#arguments", JSON.stringify(values));
    await page.click("#call");
  }
  return { server, page, shows, call };
}

test("an app gets no export of the npm package's, and none of its allocator, sign-in or parsers", () => {
  assert.doesNotMatch(read("target/rust-app/rust-app.d.ts"), /^export (class|function (?!initSync))/m);
  const tree = ["tree", ...MANIFEST, "--target", WASM_TARGET, "--edges", "normal", "--prefix", "none"];
  const crates = output("cargo", [...tree, "--format", "{p} [{f}]"]);
  assert.match(crates, /^mcp-wasm-client .* \[api,client,default\]/m);
  assert.doesNotMatch(crates, /^(talc|sha2|toml) /m);
});

for (const revision of ERAS) {
  describe(revision, () => {
    test("lists and calls tools, with progress, errors and changes", async (t) => {
      const { server, shows, call } = await openApp(t, revision);
      await shows("#tools li", "cut-stream");
      await call("echo", { word: "<b>größe</b>" });
      await shows("#output", '{"word":"<b>größe</b>"}');
      await call("count", { total: 3 });
      await shows("#progress", "Step 3");
      await call("fail", { code: -32050, message: "Out of paint" });
      await shows("#output", /^Rpc: .*Out of paint/);
      await call("announce", {
        event: "toolsChanged",
        tool: { name: "fresh", inputSchema: { type: "object" } },
      });
      await shows("#tools li", "fresh");
      assert.deepEqual(
        [...new Set(server.requests.map(({ headers }) => headers.authorization))],
        ["Bearer t0ken"],
      );
    });

    test("puts a form and a sampling request to the user", async (t) => {
      const { page, shows, call } = await openApp(t, revision);
      const messages = [{ role: "user", content: { type: "text", text: "Name a colour." } }];
      const form = { method: "elicitation/create", params: NAME_FORM };
      const sampling = { method: "sampling/createMessage", params: { messages, maxTokens: 5 } };
      await call("ask", { rounds: [[form], [sampling]] });
      for (const [question, answer] of [
        ["Who are you?", '{ "name": "Ada" }'],
        ["Name a colour.", "Amber"],
      ]) {
        await shows("#question", question);
        await page.fill("#answer", answer);
        await page.click("button[value=accept]");
      }
      await shows("#output", "Amber");
      assert.deepEqual(JSON.parse(await page.textContent("#output")), [
        { action: "accept", content: { name: "Ada" } },
        { model: "the user", role: "assistant", content: { type: "text", text: "Amber" } },
      ]);
    });
  });
}

test("a client that is dropped ends its session", async (t) => {
  const { server, page, shows } = await openApp(t, LAST_LEGACY);
  await shows("#tools li", "echo");
  const [first] = server.sessions.keys();
  const ended = page.waitForResponse((response) => response.request().method() === "DELETE");
  await page.click("#connect");
  await ended;
  assert.equal(server.sessions.size, 1);
  assert.ok(!server.sessions.has(first));
});
