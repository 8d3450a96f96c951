// Streamable HTTP before 2026-07-28: sessions, the GET stream and resumption.
import assert from "node:assert/strict";
import { it } from "node:test";
import { serveHttp } from "../servers/http.mjs";
import { LAST_LEGACY as revision } from "../servers/revisions.mjs";
import {
  announceUntilHeard,
  call,
  collect,
  failure,
  SAMPLE,
  samplingRequest,
  until,
} from "./support/helpers.mjs";
import { openStreams, pair, traffic } from "./support/session.mjs";

it("sends the session and the revision with every request after initialize, and ends with DELETE", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision: "2025-06-18" }));
  const [session] = server.sessions.keys();
  await announceUntilHeard(client, collect(client, "toolsChanged"), { event: "toolsChanged" });
  await client.close();
  const [, initialize, ...rest] = server.requests;
  assert.equal(initialize.headers["mcp-session-id"], undefined);
  for (const { headers } of rest) {
    assert.deepEqual([headers["mcp-session-id"], headers["mcp-protocol-version"]], [session, "2025-06-18"]);
    assert.equal(headers["mcp-method"], undefined);
  }
  assert.deepEqual([traffic(server).at(-1), server.sessions.size], ["DELETE", 0]);
  await until(() => server.requests.every(({ open }) => !open));
});

it("holds the GET stream only while something listens", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  await call(client, "echo");
  assert.ok(!traffic(server).includes("GET"));
  const removers = [client.on("toolsChanged", () => {}), client.on("promptsChanged", () => {})];
  await until(() => openStreams(server).length === 1);
  for (const remove of removers) remove();
  await until(() => openStreams(server).length === 0);
});

it("has the GET stream open for a server request that the very first call causes", async (t) => {
  // The SDK drops a request that has no stream to go on.
  const slowGet = async (url, init) => {
    if ((init?.method ?? "GET") === "GET") await new Promise((resolve) => setTimeout(resolve, 150));
    return fetch(url, init);
  };
  const options = { fetch: slowGet, onSampling: () => SAMPLE, timeout: 5000 };
  const { client } = await pair(t, serveHttp({ revision, replies: "json" }), options);
  assert.deepEqual(await call(client, "ask", { rounds: [[samplingRequest()]] }), [SAMPLE]);
});

it("resumes a response that the server cuts, without calling again or repeating an event", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision, resumable: true }));
  const steps = [];
  const onProgress = ({ progress }) => steps.push(progress);
  assert.equal(await call(client, "cut-stream", {}, { onProgress }), "after the cut");
  assert.deepEqual([steps, server.messages("tools/call").length], [[1, 2], 1]);
  assert.ok(server.requests.some(({ method, headers }) => method === "GET" && headers["last-event-id"]));
  await until(() => openStreams(server).length === 0);
});

it("resumes the GET stream from its last event", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision, resumable: true }));
  const updates = collect(client, "resourceUpdated");
  const touch = (uri) =>
    [...server.sessions.values()][0].send({
      jsonrpc: "2.0",
      method: "notifications/resources/updated",
      params: { uri },
    });
  for (const uri of ["paint://amber", "paint://green"]) await client.subscribeResource({ uri });
  await touch("paint://amber");
  await until(() => updates.length);
  [...server.sessions.values()][0].closeStandaloneSSEStream();
  await touch("paint://green");
  await until(() => updates.some(({ uri }) => uri === "paint://green"));
  assert.ok(openStreams(server)[0].headers["last-event-id"]);
});

it("cancels a call that times out with a notification", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  await client.listTools();
  await failure(call(client, "hang", { key: "k" }, { timeout: 500 }), "timeout");
  const [cancelled] = await until(
    () => server.messages("notifications/cancelled").length && server.messages("notifications/cancelled"),
  );
  assert.equal(cancelled.params.requestId, server.messages("tools/call")[0].id);
});

it("starts one new session after a restart, with the subscriptions and the log level", async (t) => {
  const { server, client } = await pair(t, serveHttp({ revision }));
  const [updates, logs] = [collect(client, "resourceUpdated"), collect(client, "log")];
  await client.setLoggingLevel("error");
  await client.subscribeResource({ uri: "paint://amber" });
  server.endSessions();
  const sent = [{ n: 1 }, { n: 2 }, { n: 3 }];
  assert.deepEqual(await Promise.all(sent.map((values) => call(client, "echo", values))), sent);
  assert.equal(server.messages("initialize").length, 2);
  await call(client, "log", { levels: ["info", "error"] });
  assert.deepEqual(
    logs.map(({ level }) => level),
    ["error"],
  );
  await announceUntilHeard(client, updates, { event: "resourceUpdated", uri: "paint://amber" });
});
