// The suite of behaviours over every transport that a browser has, in Chromium.
import assert from "node:assert/strict";
import { bundleForBrowser } from "../support/page.mjs";
import { chromiumWith } from "./support/chromium.mjs";
import { describeRoute, inEachEra, ROUTES } from "./support/routes.mjs";

const WORKER = "portTransport() on a Worker";
const workerScript = await bundleForBrowser(`
  import { portEnd, serveChannel } from "./tests/servers/channel.mjs";
  import { workshop } from "./tests/servers/workshop.mjs";
  const revision = self.name;
  serveChannel(portEnd(self), revision, workshop({ revision }));`);
const openPage = chromiumWith({
  suite: "./tests/e2e/support/suite.mjs",
  local: "./tests/e2e/support/local-targets.mjs",
});

// A header rules EventSource out, so these read their GET streams through fetch.
const throughFetch = ROUTES.filter(
  ({ name, revision }) => name === "HTTP+SSE" || (name.endsWith("(json)") && revision === "2025-11-25"),
).map((route) => ({
  ...route,
  name: `${route.name} with a header`,
  options: { headers: { "x-team": "paint" } },
}));

function startInPage({ name, revision, options, url }) {
  const inWorker = () => mcp.portTransport(new Worker("/worker.js", { type: "module", name: revision }));
  const target = () => url ?? (local.LOCAL_TARGETS[name] ?? inWorker)(revision);
  return suite.startSuite({ revision, options }, target);
}

for (const route of [...ROUTES, ...throughFetch, ...inEachEra(WORKER)]) {
  describeRoute(route, async (url) => {
    const page = await openPage();
    const uncaught = [];
    page.on("pageerror", (error) => uncaught.push(error));
    const { name, revision, options } = route;
    if (name === WORKER) {
      // The SDK does not start in a worker made from a blob.
      await page.route("**/worker.js", (request) =>
        request.fulfill({ contentType: "text/javascript", body: workerScript }),
      );
    }
    const running = await page.evaluateHandle(startInPage, { name, revision, options, url });
    let stopped;
    return {
      async run(behaviour) {
        await running.evaluate(({ run }, behaviour) => run(behaviour), behaviour);
        assert.deepEqual(uncaught.splice(0), []);
      },
      stop() {
        stopped ??= running.evaluate(({ stop }) => stop()).finally(() => page.close());
        return stopped;
      },
    };
  });
}
