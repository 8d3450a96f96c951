// A snapshot is a guess about a server. When the guess is wrong or damaged, only speed is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { tool } from "./mock/features.mjs";
import { legacy } from "./mock/legacy.mjs";
import { modern } from "./mock/modern.mjs";
import { pipe } from "./mock/pipe.mjs";
import { EVERY_WIRE, fails, STREAMABLE, scenario, theme, until, works } from "./scenario.mjs";

async function snapshotOf(open, options) {
  const client = await open(options);
  await client.listTools();
  const snapshot = JSON.stringify(client.snapshot());
  await client.close({ keepSession: true });
  return JSON.parse(snapshot);
}

const handshakes = (server) => server.count("initialize") + server.count("server/discover");

theme("snapshots", () => {
  const SERVERS = {
    sessions: (on) => legacy({ on }),
    "sessions that refuse with 400": (on) =>
      legacy({ on, onStaleSession: (x) => x.fail(-32000, "Bad Request: No valid session ID provided", 400) }),
    "sessions that refuse with 401": (on) =>
      legacy({ on, onStaleSession: (x) => x.send(401, {}, "Unauthorized: Session not found") }),
    "sessions that refuse with 403": (on) =>
      legacy({ on, onStaleSession: (x) => x.send(403, {}, "The session is another user's") }),
    "sessions that refuse with 200": (on) =>
      legacy({ on, onStaleSession: (x) => x.fail(-32001, "Session not found") }),
    "an older revision": (on) => legacy({ on, version: "2025-03-26" }),
    stateless: (on) => modern({ on }),
  };
  for (const [before, startFirst] of Object.entries(SERVERS)) {
    for (const [now, startSecond] of Object.entries(SERVERS)) {
      test(`a call runs once when ${before} gave way to ${now}`, async (t) => {
        let runs = 0;
        const counted = { "tools/call": (x, server) => ++runs && server.serve(x) };
        const [first, second] = await Promise.all([startFirst(), startSecond(counted)]);
        t.after(() => [first, second].map((server) => server.stop()));
        const resume = await snapshotOf(() => connect(first.url));
        const client = await connect(first.url, { resume, fetch: (_, init) => fetch(second.url, init) });
        t.after(() => client.close());
        await Promise.all([works(client), works(client), works(client)]);
        assert.equal(runs, 3);
        assert.equal(client.protocolVersion, (await snapshotOf(() => connect(second.url))).protocolVersion);
      });
    }
  }

  async function afterChangeOfEra(t, startFirst, startSecond, options) {
    const [first, server] = await Promise.all([startFirst(), startSecond()]);
    t.after(() => [first, server].map(({ stop }) => stop()));
    const resume = await snapshotOf(() => connect(first.url));
    const client = await connect(first.url, {
      ...options,
      resume,
      fetch: (_, init) => fetch(server.url, init),
    });
    t.after(() => client.close());
    return { client, server };
  }
  for (const eras of [
    [legacy, modern],
    [modern, legacy],
  ]) {
    const change = `${eras[0].name} gave way to ${eras[1].name}`;
    test(`a subscription is made when ${change}`, async (t) => {
      const { client, server } = await afterChangeOfEra(t, ...eras);
      await client.subscribeResource({ uri: "mock://note" });
      await until(() => server.announceResource("mock://note"));
    });
    test(`a client that only listens hears changes when ${change}`, async (t) => {
      const { server } = await afterChangeOfEra(t, ...eras, { on: { toolsChanged() {} } });
      await until(() => server.announceTools());
    });
  }

  scenario("one of another URL, format or revision is ignored", STREAMABLE, {}, async ({ server, open }) => {
    const resume = await snapshotOf(open);
    for (const [given, url] of [
      [resume, `${server.url}?tenant=b`],
      [resume, `${server.url}2`],
      [{ ...resume, version: 2 }],
      [{ ...resume, protocolVersion: "2031-01-01" }],
      [JSON.stringify(resume)],
      [[]],
      [7],
    ]) {
      const [before, from] = [handshakes(server), server.log.length];
      await works(await open({ resume: given }, url));
      assert.ok(handshakes(server) > before);
      assert.ok(server.log.slice(from).every((x) => !x.sessionId || x.sessionId !== resume.sessionId));
    }
  });

  scenario("holds no key from the URL or the headers", EVERY_WIRE, {}, async ({ server, open }) => {
    const client = await open(
      { headers: { authorization: "Bearer s3cret" } },
      `${server.url}/s3cret?key=s3cret`,
    );
    assert.doesNotMatch(JSON.stringify(client.snapshot()), /s3cret/);
  });

  scenario("HTTP+SSE connects afresh, with no probe", ["sse"], {}, async ({ server, open }) => {
    await works(await open({ resume: await snapshotOf(open) }));
    assert.equal(server.count("server/discover"), 1);
  });

  test("a channel with sessions is not probed again, unless it has become stateless", async (t) => {
    const old = pipe("legacy");
    const upgraded = pipe("modern");
    const resume = await snapshotOf(() => connect(old.start));
    const clients = [await connect(old.start, { resume }), await connect(upgraded.start, { resume })];
    t.after(() => Promise.all(clients.map((client) => client.close())));
    await Promise.all(clients.map(works));
    assert.deepEqual([old.count("server/discover"), clients[1].protocolVersion], [1, "2026-07-28"]);
  });

  scenario(
    "a client with other callbacks starts its own session",
    ["legacy"],
    {},
    async ({ server, open }) => {
      await open({ resume: await snapshotOf(open), onSampling() {} });
      assert.deepEqual(server.seen("initialize")[1].params.capabilities, { sampling: {} });
    },
  );

  const routed = { type: "object", properties: { text: { type: "string", "x-mcp-header": "Text" } } };
  const JUNK = [
    null,
    0,
    true,
    "",
    "line\nbreak",
    "Zürich ☃",
    [],
    [[1]],
    {},
    { "bad name": ["text"] },
    { type: 7 },
  ];
  function* damaged(value) {
    yield* JUNK;
    if (typeof value !== "object" || Array.isArray(value)) return;
    for (const key of Object.keys(value))
      for (const part of damaged(value[key])) yield { ...value, [key]: part };
  }
  const script = {
    tools: [tool("echo", { inputSchema: routed, outputSchema: { type: "object" } })],
    on: {
      "tools/call": (x) => x.reply({ content: [{ type: "text", text: "echo" }], structuredContent: {} }),
    },
  };
  scenario("damage to any field costs no call", STREAMABLE, script, async ({ server, open }) => {
    const { capabilities, serverInfo, ...fields } = await snapshotOf(open);
    const failures = [];
    for (const resume of damaged({ ...fields, capabilities: {}, serverInfo: {} })) {
      const before = server.count("tools/call");
      const client = await open({ resume });
      await works(client).catch((error) => failures.push(`${error.message} ${JSON.stringify(resume)}`));
      assert.ok(server.count("tools/call") <= before + 2);
      await client.close({ keepSession: true });
    }
    assert.deepEqual(failures, []);
  });

  scenario("an aborted or closed client is no different", STREAMABLE, {}, async ({ server, open }) => {
    const resume = await snapshotOf(open);
    const requests = server.log.length;
    await assert.rejects(open({ resume, signal: AbortSignal.abort() }), { name: "AbortError" });
    const client = await open({ resume });
    await client.close({ keepSession: true });
    await fails(client.ping(), "closed");
    assert.equal(server.log.length, requests);
  });
});
