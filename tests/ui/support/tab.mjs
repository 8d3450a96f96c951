// A browser tab that fails its test on any uncaught error or CSP violation, and can reach only loopback.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import axe from "axe-core";
import { launchBrowser } from "../../support/browser.mjs";

/** Starts one browser for the file. Returns the function that opens `url` in a fresh profile. */
export function useBrowser(...flags) {
  let browser;
  before(async () => {
    browser = await launchBrowser(...flags);
  });
  after(() => browser?.close());
  return async (t, url, options) => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    const faults = [];
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await context.route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => {
        faults.push(`requested ${route.request().url()}`);
        return route.abort();
      },
    );
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.stack));
    await page.exposeFunction("reportViolation", (violation) => faults.push(violation));
    await page.addInitScript(() => {
      if (window !== top) return;
      addEventListener("securitypolicyviolation", (event) =>
        reportViolation(`CSP ${event.violatedDirective}: ${event.blockedURI} in ${event.sourceFile}`),
      );
    });
    await page.goto(url);
    return page;
  };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

/** Fails on any fault that axe finds, of whatever gravity. */
export async function assertAccessible(page, selector = "html") {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const faults = await page.evaluate(async (selector) => {
    const { violations } = await axe.run(selector, {
      iframes: false,
      preload: false,
      resultTypes: ["violations"],
    });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
  }, selector);
  assert.deepEqual(faults, []);
}
