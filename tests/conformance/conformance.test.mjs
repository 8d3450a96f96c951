import assert from "node:assert/strict";
import { test } from "node:test";
import { runSelection, SELECTIONS } from "./suite.mjs";

for (const selection of SELECTIONS) {
  test(`the conformance suite passes: ${selection.name}`, () => {
    const { problems, log } = runSelection(selection);
    assert.deepEqual(problems, [], log);
  });
}
