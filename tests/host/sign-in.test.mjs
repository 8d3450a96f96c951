import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { McpError } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { answerConsent } from "../auth/support/authorization-server.mjs";
import { startServers } from "../auth/support/servers.mjs";
import { serveHttp } from "../servers/http.mjs";
import { deferred, hostOf, namesOf, nextEvent, statusOf } from "./support.mjs";

/** A server that wants a token, and a provider whose sign-in the test switches. */
async function guarded(t, { signedIn }) {
  const server = await serveHttp({ revision: "2026-07-28" });
  t.after(() => server.stop());
  const listeners = new Set();
  const auth = {
    signedIn,
    token: () => (auth.signedIn ? "token" : undefined),
    isSignedIn: async () => auth.signedIn,
    on(_, listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    announce(signedIn, url = server.url) {
      for (const listener of listeners) listener({ server: url, signedIn });
    },
    change(signedIn) {
      auth.signedIn = signedIn;
      auth.announce(signedIn);
    },
  };
  const guard = (url, init) =>
    new Headers(init.headers).has("authorization") ? fetch(url, init) : new Response(null, { status: 401 });
  return { url: server.url, auth, listeners, clientOptions: { auth, fetch: guard } };
}

const becomes = (host, wanted) => nextEvent(host, "status", ({ status }) => status === wanted);

test("a sign-in connects a server, and a sign-out takes all that came of it", async (t) => {
  const { url, auth, listeners, clientOptions } = await guarded(t, { signedIn: false });
  const [cache, approvals] = [new Map(), new Map()];
  const { host } = await hostOf(
    t,
    { s: { url } },
    { clientOptions, cache, approvals, approve: () => "always" },
  );
  assert.equal(statusOf(host), "needs-auth");
  for (let round = 0; round < 2; round++) {
    auth.change(true);
    await becomes(host, "connected");
    await host.callTool({ server: "s", name: "echo" });
    assert.ok(cache.size > 0 && approvals.size > 0);
    auth.change(false);
    const { error } = await becomes(host, "needs-auth");
    assert.deepEqual([error.kind, error.data], ["auth", { signInNeeded: true, server: url }]);
    assert.deepEqual([await namesOf(host), host.client("s")], [[], undefined]);
    await assert.rejects(host.callTool({ server: "s", name: "echo" }), { data: error.data });
    await nextTurn();
    assert.deepEqual([...cache, ...approvals], []);
  }
  await host.close();
  assert.equal(listeners.size, 0);
});

test("a sign-out also takes the tools and approvals of a server that is switched off", async (t) => {
  const { url, auth, listeners, clientOptions } = await guarded(t, { signedIn: true });
  const [cache, approvals] = [new Map(), new Map()];
  const options = { clientOptions, cache, approvals, approve: () => "always" };
  const { host, asked } = await hostOf(t, { s: { url } }, options);
  await host.callTool({ server: "s", name: "echo" });
  await host.setServerEnabled("s", false);
  auth.change(false);
  await nextTurn();
  assert.deepEqual([...cache, ...approvals], []);
  auth.change(true);
  await nextTurn();
  assert.equal(statusOf(host), "disabled");
  await host.setServerEnabled("s", true);
  await host.callTool({ server: "s", name: "echo" });
  assert.deepEqual([asked.length, listeners.size], [2, 1]);
  await host.setServerEnabled("s", false);
  await host.close();
  assert.equal(listeners.size, 0);
});

test("news of another server or another user changes nothing", async (t) => {
  const { url, auth, clientOptions } = await guarded(t, { signedIn: true });
  const { host } = await hostOf(t, { s: { url } }, { clientOptions });
  const before = host.servers();
  auth.announce(false);
  await nextTurn();
  auth.signedIn = false;
  auth.announce(false, `${url}?tenant=other`);
  await nextTurn();
  assert.equal(host.servers(), before);
});

test("cached tools go at a sign-out, even one that no host heard", async (t) => {
  for (const isHeard of [true, false]) {
    const { url, auth, clientOptions } = await guarded(t, { signedIn: true });
    const cache = new Map();
    const start = async () => (await hostOf(t, { s: { url, lazy: true } }, { clientOptions, cache })).host;
    await (await start()).close();
    if (!isHeard) auth.signedIn = false;
    const host = await start();
    if (isHeard) {
      assert.equal(statusOf(host), "idle");
      auth.change(false);
      await becomes(host, "needs-auth");
    }
    assert.deepEqual([statusOf(host), await namesOf(host)], ["needs-auth", []]);
    await host.close();
    assert.deepEqual([...cache], []);
  }
});

test("a call whose sign-in has lapsed is left to sign in again", async (t) => {
  const { url, auth, clientOptions } = await guarded(t, { signedIn: true });
  const [asked, answered] = [deferred(), deferred()];
  auth.onUnauthorized = ({ interactive }) => {
    if (!interactive) return false;
    asked.resolve();
    return answered.promise;
  };
  const { host } = await hostOf(t, { s: { url } }, { clientOptions });
  auth.signedIn = false;
  const call = host.callTool({ server: "s", name: "echo", arguments: { n: 1 } });
  await asked.promise;
  auth.change(false);
  await becomes(host, "needs-auth");
  const connected = becomes(host, "connected");
  auth.change(true);
  answered.resolve();
  assert.equal((await call).content[0].text, '{"n":1}');
  await connected;
});

test("a closed popup leaves a server waiting for sign-in", async (t) => {
  const { url, auth, clientOptions } = await guarded(t, { signedIn: false });
  auth.onUnauthorized = () => {
    throw Object.assign(new McpError("denied", "The window was closed."), { data: { signInNeeded: true } });
  };
  const { host } = await hostOf(t, { s: { url } }, { clientOptions });
  assert.deepEqual([statusOf(host), host.servers()[0].error.kind], ["needs-auth", "denied"]);
});

test("with a real provider, a refusal waits, a step-up goes through, and a sign-out empties the cache", async (t) => {
  const { server } = await startServers(t);
  let answer = "deny";
  const authorize = (url) => answerConsent(answer)(url);
  const auth = oauth({ redirectUri: "http://127.0.0.1/callback", authorize });
  const cache = new Map();
  const start = async () => {
    const options = { clientOptions: { auth }, cache, patience: Infinity };
    return (await hostOf(t, { s: { url: server.url, lazy: true } }, options)).host;
  };
  const refused = await start();
  assert.equal(statusOf(refused), "needs-auth");
  await refused.close();

  answer = "allow";
  const host = await start();
  const { content } = await host.callTool({ server: "s", name: "write" });
  // The step-up may have been another account's, so the server is connected anew.
  await host.settled();
  assert.deepEqual([content[0].text, statusOf(host)], ["write done", "connected"]);
  await host.close();
  await auth.signOut(server.url);
  answer = "deny";
  const next = await start();
  assert.deepEqual([statusOf(next), await namesOf(next)], ["needs-auth", []]);
});

test("startupTimeout does not hurry a user who is signing in", async (t) => {
  const { url, auth, clientOptions } = await guarded(t, { signedIn: false });
  auth.onUnauthorized = () => sleep(20).then(() => auth.change(true));
  const { host } = await hostOf(t, { s: { url, startupTimeout: 1 } }, { clientOptions });
  assert.equal(statusOf(host), "connected");
});

test("a refusal of one call's own token leaves the server connected", async (t) => {
  const { url, clientOptions } = await guarded(t, { signedIn: true });
  const refuseStale = (to, init) =>
    new Headers(init.headers).get("authorization") === "stale"
      ? new Response(null, { status: 401 })
      : fetch(to, init);
  const { host } = await hostOf(
    t,
    { s: { url } },
    { clientOptions: { ...clientOptions, fetch: refuseStale } },
  );
  const call = host.callTool({ server: "s", name: "echo" }, { headers: { authorization: "stale" } });
  await assert.rejects(call, { kind: "auth" });
  assert.equal(statusOf(host), "connected");
});
