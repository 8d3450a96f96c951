// 2025-11-25's error -32042: a call that can go on only after the user has visited a URL.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { serveHttp } from "../servers/http.mjs";
import { LAST_LEGACY as revision } from "../servers/revisions.mjs";
import { call, collect, failure, pause, rejection, until } from "./support/helpers.mjs";
import { pair } from "./support/session.mjs";

const lock = { elicitationId: "lease-1", url: "https://landlord.test/sign" };
const attempts = (server) =>
  server.messages("tools/call").filter(({ params }) => params.name === "locked").length;

async function locked(t, action, options) {
  const shown = [];
  const onElicitUrl = ({ url, host, elicitationId }) =>
    shown.push({ url, host, elicitationId }) && { action };
  return { shown, ...(await pair(t, serveHttp({ revision }), { onElicitUrl, ...options })) };
}

describe("-32042", { concurrency: true }, () => {
  it("shows the URL, and retries on the completion notification", async (t) => {
    const { server, client, shown } = await locked(t, "accept");
    const completed = collect(client, "elicitationComplete");
    const outcome = call(client, "locked", lock);
    await until(() => shown.length);
    await call(client, "unlock", lock);
    assert.equal(await outcome, "unlocked");
    assert.deepEqual(shown, [{ ...lock, host: "landlord.test" }]);
    assert.deepEqual([attempts(server), completed[0].elicitationId], [2, lock.elicitationId]);
  });

  it("retries by itself when no notification comes", async (t) => {
    const { client, shown } = await locked(t, "accept");
    const outcome = call(client, "locked", lock);
    await until(() => shown.length);
    await call(client, "unlock", { ...lock, silently: true });
    assert.equal(await outcome, "unlocked");
  });

  it("does not show the URL again to a user who is still busy there", async (t) => {
    const { server, client, shown } = await locked(t, "accept");
    const outcome = call(client, "locked", lock);
    await until(() => attempts(server) === 2);
    await pause(100);
    await call(client, "unlock", lock);
    assert.equal(await outcome, "unlocked");
    assert.equal(shown.length, 1);
  });

  it("goes on retrying for a user who takes a while, on a server that never notifies", async (t) => {
    const { server, client, shown } = await locked(t, "accept");
    const outcome = call(client, "locked", lock);
    outcome.catch(() => {});
    await until(() => attempts(server) === 2 && server.requests.at(-1).open === false);
    await call(client, "unlock", { ...lock, silently: true });
    await until(() => attempts(server) === 3);
    assert.deepEqual([await outcome, shown.length], ["unlocked", 1]);
  });

  it("does not retry after a refusal", async (t) => {
    const { server, client } = await locked(t, "decline");
    assert.match((await rejection(call(client, "locked", lock))).kind, /^(denied|rpc)$/);
    assert.equal(attempts(server), 1);
  });

  it("can be aborted while it waits", async (t) => {
    const { client, shown } = await locked(t, "accept");
    const controller = new AbortController();
    const outcome = rejection(call(client, "locked", lock, { signal: controller.signal }));
    await until(() => shown.length);
    controller.abort("stop");
    assert.equal(await outcome, "stop");
  });

  it("keeps an unsafe URL from the app, in the error too", async (t) => {
    const { client, shown } = await locked(t, "accept");
    const error = await rejection(call(client, "locked", { ...lock, url: "javascript:alert(1)" }));
    assert.deepEqual(shown, []);
    assert.doesNotMatch(JSON.stringify(error.data ?? {}), /javascript:/);
  });

  it("is an ordinary error for an app without onElicitUrl", async (t) => {
    const { client } = await locked(t, "accept", { onElicitUrl: undefined });
    const error = await failure(call(client, "locked", lock), "rpc");
    assert.deepEqual([error.code, error.data.elicitations[0].url], [-32042, lock.url]);
  });
});
