// Installing from the repository, which builds the last commit from source.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../scripts/lib/run.mjs";
import { createApp, EXPECTED } from "./support/app.mjs";

const app = await createApp([], `git+${pathToFileURL(ROOT)}`);

test("npm install git+file://...", async () =>
  assert.deepEqual(await app.outcome("node", "print.js"), EXPECTED));
