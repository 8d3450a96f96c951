// Consent that outlives a host: stored approvals, and a question that is answered in another request.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fakeServer, hostOf, nextEvent, run, tool, turnOf } from "./support.mjs";

const always = () => "always";

test("a stored always holds in the next host, for the same definition of the same server", async (t) => {
  const approvals = new Map();
  const isAsked = async (name, definition, config) => {
    const servers = { [name]: { ...fakeServer([definition]), ...config } };
    const { host, asked } = await hostOf(t, servers, { approvals: new Map(approvals) });
    const { alwaysAllowed } = host.catalogue()[0];
    await run(host, [[`${name}__a`]]);
    assert.equal(alwaysAllowed, asked.length === 0);
    return asked.length > 0;
  };
  const first = await hostOf(
    t,
    { s: fakeServer([tool("a", { title: "😀" })]) },
    { approvals, approve: always },
  );
  await run(first.host, [["s__a"]]);
  assert.equal(await isAsked("s", { title: "😀", inputSchema: { type: "object" }, name: "a" }), false);
  assert.equal(await isAsked("s", tool("a", { title: "😈" })), true);
  assert.equal(await isAsked("other", tool("a", { title: "😀" })), true);
  assert.equal(await isAsked("s", tool("a", { title: "😀" }), { headers: { "x-account": "2" } }), true);
});

test("version 1 of stored approvals stays readable", async (t) => {
  const sha = (text) => createHash("sha256").update(text).digest("hex");
  const tools = { a: sha('{"inputSchema":{"type":"object"},"name":"a","title":"\\u00e9"}') };
  const record = JSON.stringify({ version: 1, config: sha('{"headers":{}}'), tools });
  const approvals = new Map([[`mcp-host-approvals-${sha('"s"')}`, record]]);
  const { host, audit } = await hostOf(t, { s: fakeServer([tool("a", { title: "é" })]) }, { approvals });
  await run(host, [["s__a"]]);
  assert.equal(audit[0].decision, "remembered");
});

test("hosts that share a store keep each other's approvals, and hear of a withdrawal", async (t) => {
  let holder = Promise.resolve();
  const kept = new Map();
  const approvals = {
    get: (key) => nextTurn(kept.get(key)),
    set: (key, value) => nextTurn().then(() => kept.set(key, value)),
    delete: (key) => kept.delete(key),
    lock: (_, work) => (holder = holder.then(work)),
  };
  const start = () => hostOf(t, { s: fakeServer([tool("a"), tool("b")]) }, { approvals, approve: always });
  const [one, two] = [await start(), await start()];
  await Promise.all([run(one.host, [["s__a"]]), run(two.host, [["s__b"]])]);
  await run(one.host, [["s__a"], ["s__b"]]);
  assert.equal(one.asked.length, 1);
  two.host.forgetApproval("s", "a");
  await two.host.close();
  await run(one.host, [["s__a"], ["s__b"]]);
  assert.deepEqual(
    one.asked.map((call) => call.tool.name),
    ["a", "a"],
  );
  await one.host.removeServer("s");
  assert.deepEqual([...kept], []);
});

test("a withdrawal holds even if the store fails to take it", async (t) => {
  const approvals = new Map();
  const { host, asked } = await hostOf(
    t,
    { s: fakeServer([tool("a")]) },
    {
      approve: always,
      approvals: {
        get: (key) => approvals.get(key),
        set: (key, value) => approvals.set(key, value),
        delete: () => assert.fail("read-only"),
      },
    },
  );
  await run(host, [["s__a"]]);
  const warned = nextEvent(host, "warning");
  host.forgetApproval("s");
  await run(host, [["s__a"]]);
  assert.equal(asked.length, 2);
  assert.match((await warned).error.message, /approvals failed: read-only/);
});

test("an answer given in another request covers only the call that was shown", async (t) => {
  const tools = [tool("read", { annotations: { readOnlyHint: true } }), tool("write")];
  const start = async (listed) => {
    const server = { ...fakeServer(listed), trusted: true };
    return { server, ...(await hostOf(t, { s: server }, { approve: () => false })) };
  };
  const calls = [["s__read"], ["s__write", { n: 1 }], ["s__write", { n: 1 }], ["s__missing"]];
  const first = await start(tools);
  const pending = await first.host.pendingApprovals("openai-chat", turnOf("openai-chat", calls));
  assert.deepEqual(
    pending.map(({ fingerprint, ...shown }) => shown),
    ["c1", "c2"].map((id) => ({ id, server: "s", tool: tools[1], arguments: { n: 1 } })),
  );
  assert.deepEqual([first.server.calls, first.asked, first.audit], [[], [], []]);

  const approve = (_, { fingerprint }) => fingerprint === pending[0].fingerprint;
  for (const [listed, turn, ran] of [
    [tools, calls, ["read", "write"]],
    [tools, calls.with(1, ["s__write", { n: 2 }]), ["read"]],
    [tools.with(1, tool("write", { description: "Changed." })), calls, ["read"]],
  ]) {
    const { host, server } = await start(listed);
    await run(host, turn, { approve });
    assert.deepEqual(server.calls.map(({ name }) => name).sort(), ran);
  }
});
