// One Chromium for a test file, and pages that have the package and these tests' modules.
import { after, before } from "node:test";
import { launchBrowser } from "../../support/browser.mjs";
import { serveApp } from "../../support/page.mjs";

/** Each of `modules` becomes a global of that name. Returns the function that opens a page. */
export function chromiumWith(modules) {
  const source = Object.entries({ mcp: "mcp-wasm-client", ...modules })
    .map(([name, path]) => `import * as ${name} from "${path}"; globalThis.${name} = ${name};`)
    .join("\n");
  let browser;
  let app;
  before(async () => {
    [browser, app] = await Promise.all([launchBrowser(), serveApp(source)]);
  });
  after(async () => {
    await browser?.close();
    app?.stop();
  });
  return async () => {
    const page = await browser.newPage();
    await page.goto(app.origin);
    return page;
  };
}
