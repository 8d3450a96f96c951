// A returning app, against the official servers.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { stdio } from "mcp-wasm-client/node";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { announceUntilHeard, call, collect, failure, SAMPLE, samplingRequest } from "./support/helpers.mjs";
import { workshopProgram } from "./support/programs.mjs";
import { connected, serving, traffic } from "./support/session.mjs";

const weather = (client, degrees) =>
  client.callTool({ name: "weather", arguments: { result: { structuredContent: { degrees } } } });

async function snapshotOf(t, target, options) {
  const client = await connected(t, target, options);
  await client.listTools();
  const stored = JSON.stringify(client.snapshot());
  await client.close({ keepSession: true });
  return JSON.parse(stored);
}

async function returning(t, revision, options) {
  const server = await serving(t, serveHttp({ revision }));
  const resume = await snapshotOf(t, server.url, options);
  server.requests.length = 0;
  return { server, resume, open: (more) => connected(t, server.url, { ...options, resume, ...more }) };
}

for (const revision of ERAS) {
  describe(revision, () => {
    it("connects with no request, and calls with one", async (t) => {
      const { server, open } = await returning(t, revision);
      const client = await open();
      const { protocolVersion, serverInfo, instructions, capabilities } = client;
      assert.deepEqual(
        [protocolVersion, serverInfo.name, instructions],
        [revision, "workshop", "Measure twice."],
      );
      assert.deepEqual([capabilities.tools, traffic(server)], [{ listChanged: true }, []]);
      await weather(client, 21);
      await call(client, "route", { region: "Zürich" });
      assert.deepEqual(traffic(server), ["tools/call", "tools/call"]);
      await failure(weather(client, "warm"), "validation", /degrees/);
    });

    it("gives a snapshot as good as the one that it began with", async (t) => {
      const { resume, open } = await returning(t, revision);
      assert.deepEqual((await open()).snapshot(), resume);
    });

    it("goes by the server's schema when the snapshot's is outdated", async (t) => {
      const { server, resume, open } = await returning(t, revision);
      const outdated = JSON.parse(
        JSON.stringify(resume).replace('"required":["degrees"]', '"required":["kelvin"]'),
      );
      assert.notDeepEqual(outdated, resume);
      await weather(await open({ resume: outdated }), 21);
      assert.equal(server.messages("tools/call").length, 1);
    });

    it("is asked questions and hears changes", async (t) => {
      const client = await (await returning(t, revision, { onSampling: () => SAMPLE })).open();
      assert.deepEqual(await call(client, "ask", { rounds: [[samplingRequest()]] }), [SAMPLE]);
      await announceUntilHeard(client, collect(client, "toolsChanged"), { event: "toolsChanged" });
    });

    it("keeps the calls of two clients with one snapshot apart", async (t) => {
      const { server, open } = await returning(t, revision);
      const totals = [2, 3, 4, 5, 6, 7];
      const clients = [await open(), await open()];
      const counted = await Promise.all(
        totals.map((total) => call(clients[total % 2], "count", { total, everyMs: 5 })),
      );
      assert.deepEqual(counted, totals);
      assert.equal(new Set(server.messages().map(({ id }) => id)).size, totals.length);
    });

    it("negotiates with a server of the other era, and calls once", async (t) => {
      const { open } = await returning(t, revision);
      const other = revision === MODERN ? LAST_LEGACY : MODERN;
      const successor = await serving(t, serveHttp({ revision: other }));
      const client = await open({ fetch: (_, init) => fetch(successor.url, init) });
      assert.equal(
        await call(client, "announce", { tool: { name: "new", inputSchema: { type: "object" } } }),
        null,
      );
      assert.equal(client.protocolVersion, other);
      assert.equal((await client.listTools()).tools.filter(({ name }) => name === "new").length, 1);
    });

    it("spares a new process the listing", async (t) => {
      const resume = await snapshotOf(t, stdio(workshopProgram(revision)));
      const client = await connected(t, stdio(workshopProgram(revision)), { resume });
      const messages = collect(client, "message");
      await weather(client, 21);
      assert.equal(messages.length, 2);
      await failure(weather(client, "warm"), "validation");
    });
  });
}

it("a lost session is replaced, and the call runs once", async (t) => {
  const { server, open } = await returning(t, LAST_LEGACY);
  server.endSessions();
  const client = await open();
  await call(client, "announce", { tool: { name: "new", inputSchema: { type: "object" } } });
  assert.deepEqual(traffic(server), ["tools/call", "initialize", "notifications/initialized", "tools/call"]);
  assert.deepEqual([client.snapshot().sessionId], [...server.sessions.keys()]);
});

it("close() ends a resumed session, unless it is told to keep it", async (t) => {
  const { server, open } = await returning(t, LAST_LEGACY);
  await (await open()).close({ keepSession: true });
  assert.equal(server.sessions.size, 1);
  await (await open()).close();
  assert.equal(server.sessions.size, 0);
});
