// Ten times the servers, tools or answers cost about ten times as much, and not a hundred.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { stepsOf } from "../support/steps.mjs";
import { fakeServer, hostOf, run, tool } from "./support.mjs";

const named = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
const serverWith = (names) => fakeServer(names.map((name) => tool(name)));

/** Each answers in a turn of its own, as real servers do. */
function oneByOne(names) {
  let queue = Promise.resolve();
  const list = () => (queue = queue.then(() => nextTurn({ tools: [tool("a")] })));
  return Object.fromEntries(names.map((name) => [name, fakeServer([], { "tools/list": list })]));
}

const WORK = {
  async "tools that are switched one by one"(t, names) {
    const { host } = await hostOf(t, { s: serverWith(names) });
    for (const enabled of [false, true, false])
      for (const name of names) await host.setToolEnabled("s", name, enabled);
    assert.deepEqual(await host.tools("anthropic"), []);
  },
  async "tools that are switched one by one before a listener"(t, names) {
    const { host } = await hostOf(t, { s: serverWith(names) });
    let excluded;
    host.on("status", ({ config }) => (excluded = config.excludeTools));
    for (const enabled of [false, true, false])
      for (const name of names) await host.setToolEnabled("s", name, enabled);
    await nextTurn();
    assert.deepEqual(excluded, names);
  },
  async "servers that start, are called and are removed"(t, names) {
    const { host } = await hostOf(t, oneByOne(names), { patience: Infinity, cache: new Map() });
    const calls = names.map((name) => [`${name}__a`]);
    assert.equal((await run(host, calls)).at(-1), "a {}");
    await Promise.all(names.map(host.removeServer));
  },
  async "servers that are added together"(t, names) {
    const { host } = await hostOf(t, {});
    await Promise.all(Object.entries(oneByOne(names)).map((server) => host.addServer(...server)));
    assert.equal(host.catalogue().length, names.length);
  },
};

for (const [name, work] of Object.entries(WORK)) {
  test(name, async (t) => {
    const costOf = (count) => stepsOf(() => work(t, named(count)));
    const [few, many] = [await costOf(100), await costOf(1000)];
    assert.ok(many < 15 * few, `${few} steps, then ${many}`);
  });
}

test("stored approvals", async (t) => {
  async function bytesFor(count) {
    const [kept, names] = [new Map(), named(count)];
    let bytes = 0;
    function counted(text) {
      bytes += text?.length ?? 0;
      return text;
    }
    const approvals = {
      get: (key) => counted(kept.get(key)),
      set: (key, text) => kept.set(key, counted(text)),
      delete: (key) => kept.delete(key),
    };
    const { host, asked } = await hostOf(t, { s: serverWith(names) }, { approvals, approve: () => "always" });
    for (const name of [...names, ...names]) await host.callTool({ server: "s", name });
    assert.equal(asked.length, count);
    return bytes;
  }
  const [few, many] = [await bytesFor(50), await bytesFor(500)];
  assert.ok(many < 15 * few, `${few} bytes, then ${many}`);
});
