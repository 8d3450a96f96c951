// The packed package in Cloudflare's runtime, bundled by Wrangler as for a deployment.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createApp, WITHOUT_SCRIPTS } from "./support/app.mjs";
import { startWorkerd } from "./support/workerd.mjs";

const app = await createApp(["wrangler"]);

test("workerd", async (t) => {
  const origin = await startWorkerd(t, app, "cloudflare.js");
  const request = async () => {
    const response = await fetch(origin, { signal: AbortSignal.timeout(30_000) });
    assert.equal(response.status, 200);
    assert.deepEqual(await response.json(), WITHOUT_SCRIPTS);
  };

  // Requests share the wasm instance, but may not touch each other's timers, streams or signals.
  await t.test("overlapping requests, the first of which load the modules", () =>
    Promise.all(Array.from({ length: 8 }, request)),
  );
  await t.test("a request after those have ended", request);

  // When a request ends, workerd drops the timers that it set.
  await t.test("a call times out although a request with an earlier deadline has ended", async () => {
    const hang = async (query) =>
      (await fetch(`${origin}/hang?${query}`, { signal: AbortSignal.timeout(30_000) })).text();
    const outcomes = await Promise.all([hang("timeout=1500&giveUp=700"), hang("timeout=2500&giveUp=20000")]);
    assert.deepEqual(outcomes, ["gave up", "timeout"]);
  });
});
