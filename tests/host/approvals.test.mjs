// Consent that outlives a host: stored approvals, and a question that is answered in another request.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { seeded } from "../support/seeded.mjs";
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

/** Hosts with 100 tools, on one store. `isAsked` calls a tool and answers "always". */
function sharing(t, approvals) {
  const tools = Array.from({ length: 100 }, (_, index) => tool(`t${index}`));
  async function start() {
    const { host, asked } = await hostOf(t, { s: fakeServer(tools) }, { approvals, approve: always });
    const isAsked = (name) => host.callTool({ server: "s", name }).then(() => asked.splice(0).length > 0);
    const allowed = () => host.catalogue().flatMap((entry) => (entry.alwaysAllowed ? [entry.tool.name] : []));
    return { host, isAsked, allowed };
  }
  return { names: tools.map(({ name }) => name), start };
}

test("many approvals, given and withdrawn in two hosts, read the same in both and in the next", async (t) => {
  const approvals = new Map();
  const { names, start } = sharing(t, approvals);
  const [hosts, expected, { pick }] = [[await start(), await start()], new Set(), seeded(1)];
  for (let step = 0; step < 600; step++) {
    const [{ host, isAsked }, name] = [pick(hosts), pick(names)];
    if (pick([true, true, true, false])) {
      assert.equal(await isAsked(name), !expected.has(name), `step ${step}`);
      expected.add(name);
    } else {
      host.forgetApproval("s", name);
      expected.delete(name);
      await nextTurn();
    }
  }
  const next = await start();
  assert.deepEqual(new Set(next.allowed()), expected);
  assert.ok(approvals.size > 2);
  await next.host.removeServer("s");
  assert.deepEqual([[...approvals], await hosts[0].isAsked([...expected][0])], [[], true]);
});

test("approvals that are given all at once are all kept and shown", async (t) => {
  const { names, start } = sharing(t, new Map());
  const { isAsked, allowed } = await start();
  await Promise.all(names.map(isAsked));
  await nextTurn();
  assert.deepEqual([allowed(), (await start()).allowed()], [names, names]);
});

test("a lost or altered page of approvals brings back no withdrawn one", async (t) => {
  const approvals = new Map();
  const { names, start } = sharing(t, approvals);
  const { host, isAsked } = await start();
  for (const name of names) {
    await isAsked(name);
    if (name === "t40") host.forgetApproval("s", "t0");
  }
  const [key, page] = [...approvals].find(([, text]) => text.includes('"t0":null'));
  for (const damaged of [undefined, page.replace('"t0":null,', "")]) {
    approvals.set(key, damaged);
    const allowed = (await start()).allowed();
    assert.deepEqual([allowed.includes("t0"), allowed.includes("t99")], [false, true]);
  }
});

test("a store that failed once lends nobody another user's approval, and is used again", async (t) => {
  const stores = { ada: new Map(), bob: new Map() };
  let [user, isFull] = ["ada", true];
  const { isAsked } = await sharing(t, {
    get: (key) => stores[user].get(key),
    set: (key, value) => (isFull ? assert.fail("full") : stores[user].set(key, value)),
    delete: (key) => stores[user].delete(key),
  }).start();
  await isAsked("t0");
  [user, isFull] = ["bob", false];
  assert.deepEqual([await isAsked("t0"), await isAsked("t0")], [true, false]);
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
