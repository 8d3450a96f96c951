// The packed package in Next.js, with no next.config.js.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, EXPECTED, WITHOUT_SCRIPTS } from "./support/app.mjs";
import { chromiumVisitor } from "./support/site.mjs";

const app = await createApp(["next", "react", "react-dom"]);
const visit = await chromiumVisitor();

async function buildAndCheck(t, bundler, routes) {
  await app.run("next", "build", "next", bundler);
  const origin = await app.start(t, (port) => ["next", "start", "next", "-H", "127.0.0.1", "-p", port]);
  await t.test("a client component", async () => assert.deepEqual(await visit(origin), EXPECTED));
  for (const path of routes) {
    await t.test(`the route handler at ${path}`, async () =>
      assert.deepEqual(
        await (await fetch(origin + path)).json(),
        path === "/edge" ? WITHOUT_SCRIPTS : EXPECTED,
      ),
    );
  }
}

test("Next.js with Turbopack", (t) => buildAndCheck(t, "--turbopack", ["/api", "/edge"]));

test("Next.js with webpack", (t) => {
  // This version of Next.js fails to build any edge route with webpack, even an empty one.
  rmSync(join(app.folder, "next/app/edge"), { recursive: true });
  return buildAndCheck(t, "--webpack", ["/api"]);
});
