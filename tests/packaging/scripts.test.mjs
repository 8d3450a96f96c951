// Scripts in Chromium, from the packed package. bundlers.test.mjs and runtimes.test.mjs run one everywhere else.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ERRORS, SCRIPT, serveTriage } from "../code/triage.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { createApp } from "./support/app.mjs";
import { serveFolder } from "./support/site.mjs";

const app = await createApp(["esbuild"]);
await app.run("esbuild", "triage.js", "--bundle", "--splitting", "--format=esm", "--outdir=site");
writeFileSync(
  join(app.folder, "site/index.html"),
  '<!doctype html><script type="module" src="triage.js"></script>',
);
const browser = await launchBrowser();
after(() => browser.close());

const POLICY =
  "default-src 'none'; connect-src http://127.0.0.1:*; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:";

async function open(t, servers, policy = POLICY) {
  const origin = await serveFolder(t, join(app.folder, "site"), { "content-security-policy": policy });
  const page = await browser.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const engines = [];
  page.on("request", (request) => request.url().includes("code-engine") && engines.push(request.url()));
  await page.goto(`${origin}/index.html`);
  await page.evaluate((servers) => start(servers), servers);
  return { page, engines, takeTurn: (code) => page.evaluate((code) => takeTurn(code), code) };
}

test("a model reads 5,000 rows and files five tickets in one turn, with the user's approval", async (t) => {
  const { servers, filed, stop } = await serveTriage();
  t.after(stop);
  const { page, engines, takeTurn } = await open(t, servers);
  assert.deepEqual(engines, []);

  const turn = takeTurn(SCRIPT);
  for (const server of ["logs", "tickets"]) {
    const dialog = page.getByRole("dialog").filter({ hasText: server });
    await dialog.waitFor();
    assert.deepEqual(filed, []);
    await dialog.getByRole("button", { name: /always/i }).click();
  }
  const { text, audit } = await turn;

  assert.deepEqual(filed.toSorted(), ERRORS.toSorted());
  assert.deepEqual(
    JSON.parse(text).map(({ id }) => filed[id - 1]),
    ERRORS,
  );
  const fiveOf = (tool) => Array(5).fill({ tool, outcome: "ok", parent: "script" });
  assert.deepEqual(audit, [
    ...fiveOf("read"),
    ...fiveOf("file"),
    { tool: "run", outcome: "ok", parent: undefined },
  ]);
  assert.equal(engines.length, 1);
});

test("the page's timers go on while a script spins", async (t) => {
  const { takeTurn } = await open(t, {});
  const { text, ticks } = await takeTurn("/(a+)+$/.test('a'.repeat(60) + 'b')");
  assert.match(text, /limit of 3000 ms of CPU time/);
  assert.ok(ticks > 50, `${ticks}`);
});

test("a page that requires Trusted Types must name the package's policy", async (t) => {
  const policy = (names) => `${POLICY}; require-trusted-types-for 'script'; trusted-types ${names}`;
  const { takeTurn } = await open(t, {}, policy("mcp-wasm-client"));
  assert.equal((await takeTurn("return 1 + 2")).text, "3");
  await assert.rejects(open(t, {}, policy("other")), /mcp-wasm-client in any trusted-types/);
});
