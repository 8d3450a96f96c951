import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeServer, hostOf, namesOf, run, tool } from "./support.mjs";

test("filters hide tools and block calls to them, and single tools can be switched", async (t) => {
  const tools = ["get", "put", "delete_a", "delete_b"].map((name) => tool(name));
  const { host } = await hostOf(t, {
    i: { ...fakeServer(tools), includeTools: ["get", "put"], excludeTools: ["put"] },
    e: { ...fakeServer(tools), excludeTools: ["delete*"] },
  });
  assert.deepEqual(await namesOf(host), ["i__get", "e__get", "e__put"]);
  assert.match((await run(host, [["e__delete_a"]]))[0], /Unknown tool/);
  host.setToolEnabled("i", "get", false);
  for (const [server, name] of [
    ["i", "put"],
    ["i", "delete_b"],
    ["e", "delete_a"],
  ])
    host.setToolEnabled(server, name, true);
  const expected = ["i__put", "i__delete_b", "e__get", "e__put", "e__delete_a"];
  assert.deepEqual([await namesOf(host), host.catalogue().length], [expected, 8]);
  const restored = await hostOf(
    t,
    Object.fromEntries(host.servers().map(({ name, config }) => [name, config])),
  );
  assert.deepEqual(await namesOf(restored.host), expected);
});

test("a tool that a file denies by its plain name is off, and a namesake keeps its own switch", async (t) => {
  const tools = ["files.delete", "a.b", "a_b"].map((name) => tool(name));
  const { host } = await hostOf(t, { s: { ...fakeServer(tools), excludeTools: ["files_delete", "a_b"] } });
  const enabled = () => host.catalogue().map((entry) => entry.enabled);
  assert.deepEqual(enabled(), [false, true, false]);
  host.setToolEnabled("s", "files.delete", true);
  assert.deepEqual(enabled(), [true, true, false]);
});
