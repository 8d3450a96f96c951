// A link that has died without a word is noticed, one that is only busy is kept, and `status` says which it is.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { textResult, unlessEcho } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  heard,
  STREAMABLE,
  scenario,
  sleep,
  textOf,
  theme,
  until,
  works,
} from "./scenario.mjs";

const PROBES = ["ping", "server/discover", "tools/list"];
const probes = (server) => PROBES.reduce((sum, kind) => sum + server.count(kind), 0);

/** A server on a pipe that answers nothing from `freeze()` until it is started again or thawed. */
async function freezable(t, era, options, target = (server) => server.start) {
  let frozenStart;
  const held = [];
  const handle = (x) => (frozenStart === server.starts ? held.push(x) : server.serve(x));
  const server = pipe(era, Object.fromEntries([...PROBES, "tools/call"].map((kind) => [kind, handle])));
  const client = await connect(target(server), options);
  t.after(() => client.close());
  const freeze = () => (frozenStart = server.starts);
  function thaw() {
    frozenStart = undefined;
    held.splice(0).forEach(server.serve);
  }
  return { server, client, freeze, thaw, statuses: heard(client, "status") };
}

theme("probes", () => {
  for (const era of STREAMABLE) {
    test(`a channel that answers them is kept, and one that stops is replaced (${era})`, async (t) => {
      const { server, client, freeze, statuses } = await freezable(t, era, { keepAliveMs: 100 });
      await until(() => probes(server) >= 4);
      assert.deepEqual([server.starts, statuses], [1, []]);
      freeze();
      await until(() => statuses.length === 2);
      assert.deepEqual([server.starts, statuses], [2, ["reconnecting", "connected"]]);
      await works(client);
      await until(() => server.running === 1);
    });

    test(`a server that is deaf while it runs a tool is left to finish (${era})`, async (t) => {
      const { server, client, freeze, thaw, statuses } = await freezable(t, era, { keepAliveMs: 50 });
      freeze();
      const before = probes(server);
      const pending = call(client, "long");
      await until(() => probes(server) >= before + 5);
      thaw();
      assert.equal(textOf(await pending), "long");
      assert.deepEqual([server.starts, statuses], [1, []]);
    });

    for (const timeout of [Infinity, 2 ** 31 - 1]) {
      test(`a call with a timeout of ${timeout} does not hold a dead channel for good (${era})`, async (t) => {
        const { server, client, freeze } = await freezable(t, era, { keepAliveMs: 30 });
        freeze();
        const before = probes(server);
        await fails(call(client, "long", { timeout }), "network", /even to pings.*finite timeout.*unknown/);
        assert.ok(probes(server) - before >= 20);
        await works(client);
        assert.equal(server.starts, 2);
      });
    }

    test(`a call's timeout keeps a deaf server however long, and the status tells (${era})`, async (t) => {
      const { server, client, freeze, thaw } = await freezable(t, era, { keepAliveMs: 30 });
      freeze();
      const pending = [call(client, "long"), call(client, "long", { timeout: Infinity })];
      await until(() => client.status === "reconnecting");
      thaw();
      assert.deepEqual((await Promise.all(pending)).map(textOf), ["long", "long"]);
      await until(() => client.status === "connected");
      assert.equal(server.starts, 1);
    });

    test(`a ping that times out is reason to probe at once (${era})`, async (t) => {
      const { server, client, freeze } = await freezable(t, era, { keepAliveMs: Infinity, timeout: 300 });
      freeze();
      await fails(client.ping(), "timeout");
      await until(() => server.starts === 2);
    });

    test(`the only transport is kept through its silence (${era})`, async (t) => {
      const { client, freeze, thaw, statuses } = await freezable(t, era, { keepAliveMs: 50 }, (server) =>
        server.start(),
      );
      freeze();
      await until(() => client.status === "reconnecting");
      thaw();
      await until(() => client.status === "connected");
      await works(client);
      assert.deepEqual(statuses, ["reconnecting", "connected"]);
    });

    test(`none is sent with keepAliveMs: Infinity (${era})`, async (t) => {
      const { server } = await freezable(t, era, { keepAliveMs: Infinity, timeout: 1000 });
      await sleep(300);
      assert.equal(probes(server), 1);
    });
  }

  test("a server that ignores pings alone is kept", async (t) => {
    const server = pipe("legacy", { ping() {} });
    const client = await connect(server.start, { keepAliveMs: 100 });
    t.after(() => client.close());
    await until(() => server.count("ping") >= 3);
    assert.equal(server.starts, 1);
  });

  scenario("HTTP+SSE whose stream has gone dead is replaced", ["sse"], {}, async ({ server, open }) => {
    const client = await open({ keepAliveMs: 300 });
    const [stream] = server.seen("GET");
    stream.write = () => stream;
    await until(() => !stream.open && client.status === "connected");
    await works(client);
  });

  const swallowing = {
    intercept: (x, proceed) => x.server.isDead || x.params.name === "long" || proceed(x),
  };
  scenario(
    "HTTP is probed for a call that no timeout ends",
    EVERY_WIRE,
    swallowing,
    async ({ server, open }) => {
      const client = await open({ keepAliveMs: 100 });
      const before = probes(server);
      const failure = fails(call(client, "long", { timeout: Infinity }), "network", /even to pings/);
      await until(() => probes(server) >= before + 3);
      assert.equal(server.stillOpen("tools/call"), 1);
      server.isDead = true;
      await failure;
    },
  );

  scenario("HTTP with no stream open needs none", STREAMABLE, {}, async ({ server, open }) => {
    await open({ keepAliveMs: 20 });
    await sleep(300);
    assert.equal(probes(server), 1);
  });

  scenario("a stream that is silent for long is replaced", STREAMABLE, {}, async ({ server, open }) => {
    const client = await open({ keepAliveMs: 100 });
    const changes = heard(client, "toolsChanged");
    await until(() => changes.length && server.openStreams() === 1);
    assert.ok(server.count("GET") + server.count("subscriptions/listen") > 1);
  });
});

theme("status", () => {
  const OUTAGES = {
    "HTTP 503": (x) => x.send(503),
    "HTTP 502": (x) => x.send(502),
    "HTTP 500": (x) => x.send(500),
    "Cloudflare's 521": (x) => x.send(521),
    "cut connections": (x) => x.cut(),
  };
  for (const [name, outage] of Object.entries(OUTAGES)) {
    const script = { intercept: (x, proceed) => (x.server.isDown ? outage(x) : proceed(x)) };

    scenario(
      `follows an outage of ${name} that a call meets`,
      EVERY_WIRE,
      script,
      async ({ server, open }) => {
        const client = await open();
        const statuses = heard(client, "status");
        const greetings = server.count("initialize");
        server.isDown = true;
        await fails(call(client, "echo"), "http|network");
        await until(() => client.status === "reconnecting");
        server.isDown = false;
        await until(() => client.status === "connected");
        await works(client);
        assert.deepEqual([statuses, server.count("initialize")], [["reconnecting", "connected"], greetings]);
      },
    );

    scenario(
      `follows an outage of ${name} that a stream meets`,
      STREAMABLE,
      script,
      async ({ server, open }) => {
        const client = await open();
        const changes = heard(client, "toolsChanged");
        await until(() => server.openStreams() === 1);
        server.isDown = true;
        server.dropConnections();
        await until(() => client.status === "reconnecting");
        server.isDown = false;
        await until(() => client.status === "connected" && changes.length && server.openStreams() === 1);
        assert.ok(server.count("initialize") <= 1);
      },
    );
  }

  const PAGES = {
    "a router's 404": [["modern"], (x) => x.send(404, {}, "404 page not found")],
    "a maintenance page": [STREAMABLE, (x) => x.send(200, { "content-type": "text/html" }, "<p>Back soon")],
  };
  for (const [name, [wires, page]] of Object.entries(PAGES)) {
    const script = {
      intercept: (x, proceed) => (x.server.isDown || x.params.name === "bad" ? page : proceed)(x),
    };
    scenario(`follows ${name}, unless only one tool gets it`, wires, script, async ({ server, open }) => {
      const client = await open();
      const statuses = heard(client, "status");
      const before = probes(server);
      await fails(call(client, "bad"), "http|protocol");
      await until(() => probes(server) > before);
      await works(client);
      assert.deepEqual(statuses, []);
      server.isDown = true;
      await until(() => call(client, "echo").catch(() => client.status === "reconnecting"));
      server.isDown = false;
      await until(() => client.status === "connected");
      await works(client);
    });
  }

  const oneBadTool = { on: { "tools/call": unlessEcho((x) => x.send(503)) } };
  scenario("is not moved by one tool's failure", EVERY_WIRE, oneBadTool, async ({ server, open }) => {
    const client = await open();
    const statuses = heard(client, "status");
    const before = probes(server);
    await fails(call(client, "bad"), "http");
    await until(() => probes(server) > before);
    await works(client);
    assert.deepEqual(statuses, []);
  });

  test("is not moved by a tool's own -32022 before 2026-07-28", async (t) => {
    const server = pipe("legacy", {
      "tools/call": (x) => x.params.name === "odd" && x.fail(-32022, "Quota"),
    });
    const client = await connect(server.start);
    t.after(() => client.close());
    const other = call(client, "slow");
    assert.equal((await fails(call(client, "odd"), "rpc", /Quota/)).code, -32022);
    server.seen("tools/call")[0].reply(textResult("slow"));
    assert.deepEqual([textOf(await other), server.starts], ["slow", 1]);
  });

  for (const status of [200, 400, 500]) {
    const script = { on: { "tools/call": unlessEcho((x) => x.fail(-32022, "Quota", status)) } };
    scenario(
      `keeps its session through a tool's own -32022 under ${status}`,
      ["legacy"],
      script,
      async ({ server, open }) => {
        const client = await open();
        await fails(call(client, "odd"), "rpc", /Quota/);
        await works(client);
        assert.deepEqual([server.count("tools/call"), server.count("initialize")], [2, 1]);
      },
    );
  }
});
