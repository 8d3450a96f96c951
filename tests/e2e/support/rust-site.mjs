// Builds a crate that depends on this one the way Trunk does, and serves it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { ROOT, run } from "../../../scripts/lib/run.mjs";
import { ensureBuildTools, WASM_TARGET } from "../../../scripts/lib/toolchain.mjs";
import { listen } from "../../support/listen.mjs";

const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

/** `name` is that of the crate in `folder`. The build goes to `target/sites/<name>`. */
export function serveRustApp(folder, name, ...cargoOptions) {
  ensureBuildTools();
  const [source, dist] = [join(ROOT, folder), join(ROOT, "target/sites", name)];
  const manifest = ["--manifest-path", join(source, "Cargo.toml"), ...cargoOptions];
  const target = ["--target", WASM_TARGET, "--target-dir", join(ROOT, "target/sites")];
  // From elsewhere, cargo does not see this repository's .cargo/config.toml.
  run("cargo", ["build", ...manifest, ...target], { cwd: tmpdir() });
  rmSync(dist, { recursive: true, force: true });
  const wasm = `target/sites/${WASM_TARGET}/debug/${name}.wasm`;
  run("wasm-bindgen", [wasm, "--target", "web", "--out-dir", dist]);

  const loader = `<script type="module">import init from "/${name}.js"; await init();</script>`;
  const html = readFileSync(join(source, "index.html"), "utf8").replace(/<link data-trunk[^>]*>/, loader);
  return listen(({ url }, response) => {
    if (url.split("?")[0] === "/") return response.writeHead(200, { "content-type": "text/html" }).end(html);
    const file = join(dist, url);
    if (!TYPES[extname(file)] || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] }).end(readFileSync(file));
  });
}

/** A page in a profile of its own, which must not crash or panic during test `t`. */
export async function openPage(t, browser, site) {
  const context = await browser.newContext();
  context.setDefaultTimeout(90_000);
  const crashes = [];
  context.on("weberror", (crash) => crashes.push(crash.error()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(crashes, []);
  });
  const page = await context.newPage();
  await page.goto(site.origin);
  const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  return { page, shows };
}

/** Clicks the page's button, agrees in the provider's popup, and waits for that to close itself. */
export async function signIn(page) {
  const [popup] = await Promise.all([page.context().waitForEvent("page"), page.click("#sign-in")]);
  await Promise.all([popup.waitForEvent("close"), popup.click("[value=allow]", { noWaitAfter: true })]);
}
