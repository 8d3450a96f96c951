// Servers that forget their sessions, go away for a while, or come back as another version.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { otherTools, tool, webPage } from "./mock/features.mjs";
import { legacy } from "./mock/legacy.mjs";
import { modern } from "./mock/modern.mjs";
import { pipe } from "./mock/pipe.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  heard,
  inTime,
  namesOf,
  only,
  scenario,
  sends,
  sleep,
  textOf,
  theme,
  until,
  WITH_SESSIONS,
  works,
} from "./scenario.mjs";

const STALE = {
  "an error under 200 that says it was not found": (x) => x.fail(-32001, "Session not found"),
  "an error under 500 that says it has expired": (x) => x.fail(-32603, `Session ${x.sessionId} expired`, 500),
  "a 500 in plain text": (x) => x.send(500, {}, "Invalid session ID"),
  "an empty 404": (x) => x.send(404),
  "a 404 page": webPage(404),
  "a 401 that says it was not found": (x) => x.send(401, {}, "Unauthorized: Session not found"),
  "a 400 in plain text": (x) => x.send(400, {}, "Bad Request: No valid session ID provided"),
  "a 400 with an error string": (x) => x.json({ error: "Invalid or expired Session" }, 400),
  "a 400 with a null id": (x) =>
    x.json({ id: null, error: { code: -32000, message: "Unknown Mcp-Session-Id" } }, 400),
  "a 400 with the code for bad params": (x) => x.fail(-32602, "Invalid or expired session ID", 400),
  "a 404 with the code for an unknown method": (x) => x.fail(-32601, "Not found", 404),
  "a 400 that says it is not initialized": (x) => x.fail(-32000, "Bad Request: Server not initialized", 400),
};

const NOT_STALE = {
  "a 400 about something else": (x) => x.fail(-32602, "Bad arguments", 400),
  "a tool's error that mentions a session": (x) => x.fail(-32000, "Session not found"),
  "a tool's 400 about a session of its own": (x) => x.fail(-32000, "Checkout session expired", 400),
  "a 500 that mentions a session": (x) => x.fail(-32603, "Session store is down", 500),
};

theme("after a restart", () => {
  for (const [name, onStaleSession] of Object.entries(STALE)) {
    scenario(`${name} starts a new session`, ["legacy"], { onStaleSession }, async ({ open, server }) => {
      const client = await open();
      server.sessions.clear();
      await works(client);
      assert.deepEqual(
        server.seen("initialize").map((x) => x.sessionId),
        [undefined, undefined],
      );
    });
  }

  for (const [name, answer] of Object.entries(NOT_STALE)) {
    scenario(`${name} does not`, ["legacy"], otherTools(answer), async ({ open, server }) => {
      await fails(call(await open(), "pay"), "rpc|http");
      assert.deepEqual([sends(server, "pay"), server.count("initialize")], [1, 1]);
    });
  }

  const forgetful = (x, proceed) =>
    x.path.includes("=") && !x.server.sessions.has(x.path.split("=")[1])
      ? x.send(400, {}, "No transport found for sessionId")
      : proceed(x);
  scenario(
    "a 400 that mentions the session opens a new stream",
    ["sse"],
    { intercept: forgetful },
    async ({ open, server }) => {
      const client = await open();
      server.sessions.clear();
      await works(client);
      await until(() => server.openStreams() === 1);
    },
  );

  const unevenly = async (x) => sleep((x.id % 5) * 60).then(() => x.send(404));
  scenario(
    "many calls share one new session and each runs once",
    WITH_SESSIONS,
    { onStaleSession: unevenly },
    async ({ open, server }) => {
      const client = await open();
      const before = server.count("initialize");
      const statuses = heard(client, "status");
      server.sessions.clear();
      const names = Array.from({ length: 20 }, (_, index) => `tool-${index}`);
      assert.deepEqual((await Promise.all(names.map((name) => call(client, name)))).map(textOf), names);
      assert.equal(
        server
          .seen("initialize")
          .slice(before)
          .filter((x) => x.res.statusCode < 300).length,
        1,
      );
      assert.equal(server.seen("tools/call").filter((x) => x.session).length, 20);
      assert.deepEqual(statuses, ["reconnecting", "connected"]);
    },
  );

  scenario(
    "subscriptions and the log level are restored, again and again",
    WITH_SESSIONS,
    {},
    async ({ open, server }) => {
      const client = await open();
      const updates = heard(client, "resourceUpdated");
      for (const uri of ["mock://kept", "mock://dropped"]) await client.subscribeResource({ uri });
      await client.unsubscribeResource({ uri: "mock://dropped" });
      await client.setLoggingLevel("error");
      for (let round = 0; round < 3; round++) {
        server.sessions.clear();
        await works(client);
        const [session] = server.sessions.values();
        await until(() => session.level === "error" && session.subscriptions.size);
        assert.deepEqual([...session.subscriptions], ["mock://kept"]);
        await until(() => server.announceResource("mock://kept"));
        await until(() => updates.length > round);
      }
      await until(() => server.openStreams() === 1);
    },
  );

  for (const [name, refuse] of Object.entries({
    "is gone": (x) => x.fail(-32002, "Gone"),
    "gets a 502": webPage(502),
  })) {
    const on = {
      "resources/subscribe": (x, server) => (server.count(x.kind) > 1 ? refuse(x) : server.serve(x)),
    };
    scenario(
      `a subscription that ${name} is a warning`,
      WITH_SESSIONS,
      { on },
      async ({ open, server, warnings }) => {
        const client = await open();
        await client.subscribeResource({ uri: "mock://note" });
        server.sessions.clear();
        await works(client);
        await until(() => warnings.length);
      },
    );
  }

  scenario("a client that only listens finds its way back", EVERY_WIRE, {}, async ({ open, server }) => {
    const client = await open();
    const [changes, updates] = [heard(client, "toolsChanged"), heard(client, "resourceUpdated")];
    await client.subscribeResource({ uri: "mock://note" });
    await until(() => server.announceResource("mock://note") && updates.length);
    const opened = server.log.length;
    changes.length = 0;
    server.restart();
    await until(() => changes.length && server.log.length > opened);
    updates.length = 0;
    await until(() => server.announceResource("mock://note") && updates.length);
  });

  scenario(
    "a call that was running fails and is not sent again",
    EVERY_WIRE,
    otherTools((x) => x.startStream()),
    async ({ open, server }) => {
      const client = await open();
      const running = fails(call(client, "pay"), "network|closed");
      await until(() => sends(server, "pay"));
      server.restart();
      await running;
      await client.listTools();
      await works(client);
      assert.equal(sends(server, "pay"), 1);
    },
  );

  scenario(
    "a session that is always refused is renewed once for a call",
    WITH_SESSIONS,
    { intercept: only("tools/call", webPage(404)) },
    async ({ open, server }) => {
      await fails(call(await open(), "pay"), "http|closed|network");
      assert.equal(sends(server, "pay"), 2);
    },
  );

  scenario(
    "calls fail during an outage and work after it",
    EVERY_WIRE,
    { intercept: (x, proceed) => (x.server.down ? webPage(502)(x) : proceed(x)) },
    async ({ open, server }) => {
      const client = await open();
      server.down = true;
      server.restart();
      await fails(call(client, "pay", { timeout: 2000 }), "http|network|timeout|closed");
      server.down = false;
      await client.listTools();
      await works(client);
    },
  );

  const stumbles = only("initialize", (x, proceed) =>
    x.server.count("initialize") === 2 ? webPage(500)(x) : proceed(x),
  );
  scenario(
    "a new session that fails to start is tried again",
    ["legacy"],
    { intercept: stumbles },
    async ({ open, server }) => {
      const client = await open();
      server.sessions.clear();
      await call(client, "first").catch((error) => assert.equal(error.kind, "http"));
      await works(client);
    },
  );

  const stalls = only("initialize", (x, proceed) => x.server.stalled || proceed(x));
  scenario(
    "waiting calls can time out, be aborted or be closed",
    WITH_SESSIONS,
    { intercept: stalls },
    async ({ open, server }) => {
      const client = await open();
      server.stalled = true;
      server.sessions.clear();
      const closed = fails(call(client, "closed"), "closed");
      await until(() => server.stillOpen("initialize"));
      assert.equal(client.status, "reconnecting");
      await fails(call(client, "late", { timeout: 100 }), "timeout");
      await assert.rejects(call(client, "aborted", { signal: AbortSignal.timeout(20) }), {
        name: "TimeoutError",
      });
      await client.close();
      await closed;
      await until(() => !server.stillOpen());
      assert.equal(server.count("tools/call"), 1);
    },
  );

  function restartsMidList(x, server) {
    if (x.params.cursor) return x.reply({ tools: [tool("second")] });
    x.reply({ tools: [tool("first")], nextCursor: "more" });
    if (server.count("tools/list") === 1) server.sessions.clear();
  }
  scenario(
    "a list loses and repeats nothing",
    WITH_SESSIONS,
    { on: { "tools/list": restartsMidList } },
    async ({ open }) => {
      assert.deepEqual(namesOf((await (await open()).listTools()).tools), ["first", "second"]);
    },
  );

  for (const [from, to, version] of [
    [legacy, modern, "2026-07-28"],
    [modern, legacy, "2025-11-25"],
  ]) {
    test(`a ${from.name} server may be ${to.name}`, async (t) => {
      const servers = [await from(), await to()];
      t.after(() => servers.map((server) => server.stop()));
      let [current] = servers;
      const client = await connect(current.url, { fetch: (_, init) => fetch(current.url, init) });
      t.after(() => client.close());
      await works(client);
      [, current] = servers;
      await inTime(works(client));
      assert.equal(client.protocolVersion, version);
    });
  }

  for (const era of ["legacy", "modern"]) {
    test(`a process that died is started again (${era} pipe)`, async (t) => {
      const server = pipe(era, otherTools((x) => x.cut()).on);
      const client = await connect(server.start);
      t.after(() => client.close());
      await inTime(fails(call(client, "pay"), "closed|network"));
      await inTime(works(client));
      assert.deepEqual([sends(server, "pay"), server.running], [1, 1]);
    });
  }
});

theme("a session store that fails", () => {
  const isDown = (x) => x.fail(-32603, "Could not save the session", 500);
  const script = { on: { "tools/call": isDown, ping: isDown } };
  scenario("does not have a tool run twice", ["legacy"], script, async ({ open, server }) => {
    await fails(call(await open(), "pay"), "rpc");
    assert.equal(sends(server, "pay"), 1);
  });
});
