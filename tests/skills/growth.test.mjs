import assert from "node:assert/strict";
import { test } from "node:test";
import { offerSkills } from "mcp-wasm-client/skills";
import { fakeServer, hostOf } from "../host/support.mjs";
import { stepsOf } from "../support/steps.mjs";

test("ten times the servers cost the offer about ten times as much", async (t) => {
  async function connectAll(count) {
    const { host } = await hostOf(t, {});
    await offerSkills(host, { approve: () => true });
    await Promise.all(Array.from({ length: count }, (_, n) => host.addServer(`s${n}`, fakeServer([]))));
  }
  const [few, many] = [await stepsOf(() => connectAll(50)), await stepsOf(() => connectAll(500))];
  assert.ok(many < 15 * few, `${few} steps, then ${many}`);
});
