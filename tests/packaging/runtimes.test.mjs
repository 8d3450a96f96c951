// The packed package in each runtime outside the browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { read } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { ensureRuntime } from "../../scripts/lib/toolchain.mjs";
import { createApp, EXPECTED } from "./support/app.mjs";

const app = await createApp(["vitest", "jest"]);
const STDIO_SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

const RUNTIMES = {
  "Node 20": [ensureRuntime("node-20", "nodejs=20", "node")],
  "Node 24": [ensureRuntime("node-24", "nodejs=24", "node")],
  Deno: [ensureRuntime("deno", "deno", "deno"), "run", "--allow-all"],
  Bun: [ensureRuntime("bun", "bun", "bun")],
};

for (const [name, command] of Object.entries(RUNTIMES)) {
  describe(name, () => {
    test("import", async () => assert.deepEqual(await app.outcome(...command, "print.js"), EXPECTED));

    test("require", async () => {
      const { outcome, loadedTwice } = await app.outcome(...command, "require.cjs");
      assert.deepEqual(outcome, EXPECTED);
      // Deno's require matches the same export conditions as Jest's, so it gets the CommonJS copy.
      if (name !== "Deno") assert.deepEqual(loadedTwice, []);
    });

    test("a local server", async () =>
      assert.equal(await app.outcome(...command, "stdio.js", STDIO_SERVER), "Echo: hello"));
  });
}

for (const name of ["Node 20", "Node 24", "Bun"]) {
  test(`${name} with the development condition loads each module once`, async () => {
    const { outcome, loadedTwice } = await app.outcome(
      ...RUNTIMES[name],
      "--conditions=development",
      "require.cjs",
    );
    assert.deepEqual(outcome, EXPECTED);
    assert.deepEqual(loadedTwice, []);
  });
}

test("Deno needs no permission but the network", async () =>
  assert.deepEqual(
    await app.outcome(RUNTIMES.Deno[0], "run", "--allow-net=127.0.0.1", "print.js"),
    EXPECTED,
  ));

test("Vitest", async () => {
  await app.run("vitest", "run", "vitest.spec.js");
  assert.deepEqual(JSON.parse(read(join(app.folder, "vitest.json"))), EXPECTED);
});

test("Jest, which cannot require an ES module", async () => {
  const { stdout } = await app.run("jest", "--json", "--testMatch", "**/jest.spec.cjs");
  assert.equal(JSON.parse(stdout).numPassedTests, 2);
});
