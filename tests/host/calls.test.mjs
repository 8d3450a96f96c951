// What goes along with a call: its user, its metadata, its tag and the means to stop it.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { connect } from "mcp-wasm-client";
import { serveHttp } from "../servers/http.mjs";
import { deferred, fakeServer, hostOf, run, said, tool } from "./support.mjs";

/** A real server, and the headers and params of each call that goes to it. */
async function watchedServer(t) {
  const server = await serveHttp({ revision: "2026-07-28" });
  t.after(() => server.stop());
  const sent = [];
  const watch = (url, init) => {
    const { method, params } = JSON.parse(init.body ?? "{}");
    if (method === "tools/call") sent.push({ headers: new Headers(init.headers), params });
    return fetch(url, init);
  };
  return { url: server.url, sent, fetch: watch };
}

test("all that a call reaches of the app runs as that call's user", async (t) => {
  const user = new AsyncLocalStorage();
  const { url, sent, fetch } = await watchedServer(t);
  const seen = [];
  const note = (where, { who }) => seen.push([where, who, user.getStore()]);
  const stores = new Map(["a", "b", "c", undefined].map((name) => [name, new Map()]));
  const own = () => stores.get(user.getStore());
  const { host, audit } = await hostOf(
    t,
    { s: { url, headers: { "x-server": "s" } } },
    {
      clientOptions: { fetch, headers: () => nextTurn({ "x-user": user.getStore() ?? "none" }) },
      approvals: {
        get: (key) => nextTurn(own().get(key)),
        set: (...entry) => own().set(...entry),
        delete() {},
      },
      approve(call) {
        note("approve", call.arguments);
        return nextTurn(call.arguments.who === "a" ? "always" : true);
      },
    },
  );
  host.on("audit", (event) => note("audit", event.arguments));
  const onCall = (call) => note("onCall", call.arguments);
  const callAs = (who) => user.run(who, () => run(host, [["s__echo", { who }]], { onCall }));
  for (let round = 0; round < 2; round++) await Promise.all(["a", "b", "c"].map(callAs));
  for (const { headers, params } of sent) seen.push(["headers", params.arguments.who, headers.get("x-user")]);
  assert.deepEqual(new Set(seen.map(([where]) => where)), new Set(["approve", "audit", "onCall", "headers"]));
  assert.deepEqual(
    seen.filter(([, who, current]) => who !== current),
    [],
  );
  const remembered = audit.filter(({ decision }) => decision === "remembered");
  assert.deepEqual(
    remembered.map((event) => event.arguments.who),
    ["a"],
  );
});

test("shared headers in any form go along with a server's own", async (t) => {
  const { url, sent, fetch } = await watchedServer(t);
  const forms = [
    Object.fromEntries,
    (pairs) => new Headers(pairs),
    (pairs) => new Map(pairs),
    (pairs) => pairs,
  ];
  for (const form of forms) {
    const shared = form([
      ["Authorization", "Bearer x"],
      ["X-Tenant", "shared"],
    ]);
    for (const headers of [shared, () => shared, async () => shared]) {
      const servers = { s: { url, headers: form([["x-tenant", "own"]]) } };
      const { host } = await hostOf(t, servers, { clientOptions: { fetch, headers } });
      await run(host, [["s__echo"]]);
      const { headers: got } = sent.pop();
      assert.deepEqual([got.get("authorization"), got.get("x-tenant")], ["Bearer x", "own"]);
      await host.close();
    }
  }
});

test("_meta and headers go with the calls that they were given for", async (t) => {
  const { url, sent, fetch } = await watchedServer(t);
  const { host } = await hostOf(t, { s: { url } }, { user: "me", clientOptions: { fetch } });
  const warnings = [];
  host.on("warning", ({ error }) => warnings.push(error.message));
  const options = { _meta: { trace: "turn", user: "u" }, headers: { "x-request": "1" }, onCall() {} };
  await run(host, [["s__echo"]], options);
  await host.callTool({ server: "s", name: "echo", _meta: { trace: "own" } }, options);
  await run(host, [["s__echo"]]);
  assert.deepEqual(
    sent.map(({ headers, params: { _meta } }) => [_meta.trace, _meta.user, headers.get("x-request")]),
    [
      ["turn", "u", "1"],
      ["own", "u", "1"],
      [undefined, undefined, null],
    ],
  );
  assert.deepEqual(warnings, []);
  await assert.rejects(run(host, [["s__echo"]], { _meta: "x" }), { kind: "usage" });
});

test("one call of a turn can be stopped, and the model hears whether it may have run", async (t) => {
  const running = deferred();
  const server = fakeServer([tool("ask"), tool("slow"), tool("quick")], {
    "tools/call": ({ name }) =>
      name === "slow" ? new Promise(running.resolve.bind(null, undefined)) : said("done"),
  });
  let dialog;
  const approve = ({ tool }, { signal }) => tool.name !== "ask" || new Promise(() => (dialog = signal));
  const { host, audit } = await hostOf(t, { s: server }, { approve });
  const cards = new Map();
  const onCall = (call) => cards.set(structuredClone(call).name, call);
  const turn = run(host, [["s__ask"], ["s__slow"], ["s__quick"]], { onCall });
  await running.promise;
  cards.get("s__ask").cancel();
  cards.get("s__slow").cancel();
  assert.match((await turn).join("\n"), /stopped.*did not run.*\n.*stopped.*may have run.*\ndone$/);
  assert.deepEqual(
    [dialog.aborted, audit.map(({ outcome }) => outcome).sort()],
    [true, ["cancelled", "cancelled", "ok"]],
  );
});

test("a host uses a client of the app's, and leaves it open", async (t) => {
  const client = await connect(fakeServer([tool("a")]).transport);
  t.after(() => client.close());
  const { host, asked } = await hostOf(t, { s: { client } });
  assert.deepEqual([await run(host, [["s__a"]]), asked.length], [["a {}"], 1]);
  await host.close();
  assert.equal(client.status, "connected");
});

test("a callback's context says which call it belongs to", async (t) => {
  for (const revision of ["2026-07-28", "2025-11-25"]) {
    const server = await serveHttp({ revision });
    t.after(() => server.stop());
    const seen = [];
    function onElicitForm({ message }, { call }) {
      seen.push([message, call]);
      return { action: "decline" };
    }
    const { host } = await hostOf(t, { s: { url: server.url } }, { clientOptions: { onElicitForm } });
    const form = (message) => ({
      method: "elicitation/create",
      params: { message, requestedSchema: { type: "object", properties: {} } },
    });
    const calls = ["c0", "c1"].map((message) => ["s__ask", { rounds: [[form(message)]] }]);
    await run(host, calls, { tag: "chat 7" });
    assert.deepEqual(
      seen.sort(),
      ["c0", "c1"].map((id) => [id, { id, server: "s", name: "ask", tag: "chat 7" }]),
    );
  }
});
