// Replies that end without their response.
import assert from "node:assert/strict";
import { echoResult, otherTools, textResult, unlessEcho, webPage } from "./mock/features.mjs";
import {
  atFirst,
  call,
  fails,
  READS,
  STREAMABLE,
  scenario,
  sends,
  sleep,
  textOf,
  theme,
  until,
  works,
} from "./scenario.mjs";

const JSON_TYPE = { "content-type": "application/json" };
const half = (x) => JSON.stringify(x.envelope(echoResult(x))).slice(0, 30);
const cutSoon = (x) => sleep(50).then(() => x.cut());

const BREAKS = {
  "a hang-up before the headers": (x) => x.cut(),
  "a reset": (x) => x.res.socket.resetAndDestroy(),
  "a stream cut after its headers": (x) => cutSoon(x.startStream()),
  "a stream cut in an event": (x) => cutSoon(x.startStream().write(`data: ${half(x)}`)),
  "a stream that ends empty": (x) => x.startStream().end(),
  "a stream that ends after progress": (x) => x.startStream().progress(1).end(),
  "a stream that ends in an event": (x) =>
    x
      .startStream()
      .write(`data: ${half(x)}`)
      .end(),
  "a stream that ends in its first id'd event": (x) =>
    x
      .startStream()
      .write(`id: e1\ndata: ${half(x)}`)
      .end(),
  "JSON cut short": (x) => {
    x.res.writeHead(200, { ...JSON_TYPE, "content-length": 500 }).write(half(x));
    return cutSoon(x);
  },
};

const NO_ANSWERS = {
  "a 202": (x) => x.send(202),
  "a 204": (x) => x.send(204),
  "an empty body": (x) => x.send(200, JSON_TYPE),
  "half of its JSON": (x) => x.send(200, JSON_TYPE, half(x)),
  "a body that is not gzip as claimed": (x) =>
    x.send(200, { ...JSON_TYPE, "content-encoding": "gzip" }, "{}"),
  "JSON that is not JSON-RPC": (x) => x.json({ ok: true }),
  "an empty batch": (x) => x.json([]),
  "a notification": (x) => x.json({ jsonrpc: "2.0", method: "notifications/tools/list_changed" }),
  "another request's id": (x) => x.json({ ...x.envelope(echoResult(x)), id: 987_654 }),
  "neither result nor error": (x) => x.json({ jsonrpc: "2.0", id: x.id }),
  "a result that is a string": (x) => x.json({ jsonrpc: "2.0", id: x.id, result: "done" }),
};

theme("a broken reply", () => {
  for (const [name, broken] of Object.entries(BREAKS)) {
    scenario(
      `${name} fails a tool call, which is not sent again`,
      STREAMABLE,
      otherTools(broken),
      async ({ open, server }) => {
        const client = await open();
        await fails(call(client, "pay"), "network", /unknown|may have/i);
        await works(client);
        assert.equal(sends(server, "pay"), 1);
      },
    );

    scenario(
      `${name} makes a list ask again under a new id`,
      STREAMABLE,
      { on: { "tools/list": atFirst(broken) } },
      async ({ open, server }) => {
        assert.equal((await (await open()).listTools()).tools.length, 1);
        assert.equal(new Set(server.seen("tools/list").map(({ id }) => id)).size, 2);
      },
    );
  }

  for (const [name, answer] of Object.entries(NO_ANSWERS)) {
    scenario(
      `${name} in place of a result fails at once`,
      STREAMABLE,
      otherTools(answer),
      async ({ open, server }) => {
        const client = await open();
        await fails(call(client, "pay"), "network|protocol|http");
        await works(client);
        assert.equal(sends(server, "pay"), 1);
      },
    );
  }

  for (const [method, read] of Object.entries(READS)) {
    scenario(
      `${method} is asked again`,
      [...STREAMABLE, "sse"],
      { on: { [method]: atFirst((x) => cutSoon(x.startStream())) } },
      async ({ open, server }) => {
        await read(await open());
        assert.equal(server.count(method), 2);
      },
    );
  }

  scenario(
    "a list that always breaks is given up",
    STREAMABLE,
    { on: { "tools/list": (x) => x.cut() } },
    async ({ open, server }) => {
      await fails((await open()).listTools(), "network");
      assert.ok(server.count("tools/list") <= 6);
    },
  );

  for (const method of ["vendor/charge", "tools/call"]) {
    scenario(
      `request() does not repeat ${method}`,
      [...STREAMABLE, "sse"],
      { on: { [method]: (x) => cutSoon(x.startStream()) } },
      async ({ open, server }) => {
        await fails((await open()).request({ method, params: { name: "pay" } }), "network|closed");
        assert.equal(server.count(method), 1);
      },
    );
  }

  const meddles = unlessEcho((x, server) => {
    const [first] = server.seen("tools/call");
    if (x === first) return x.startStream();
    first.cut();
    sleep(100).then(() => x.reply(echoResult(x)));
  });
  scenario(
    "one cut leaves the other calls alone",
    STREAMABLE,
    { on: { "tools/call": meddles } },
    async ({ open, server }) => {
      const client = await open();
      const first = fails(call(client, "first"), "network");
      await until(() => sends(server, "first"));
      assert.equal(textOf(await call(client, "second")), "second");
      await first;
    },
  );

  scenario(
    "a modern stream is not resumed, even with ids",
    ["modern"],
    otherTools((x) => x.startStream().progress(1, "e1").end()),
    async ({ open, server }) => {
      await fails(call(await open(), "pay"), "network");
      assert.equal(server.count("GET"), 0);
    },
  );
});

/** The call's stream ends after event e0. `resume(x, call, step)` answers the GET that names event e<step>. */
const resumable = (resume, retry = 10) => ({
  on: {
    "tools/call": unlessEcho((x) => x.startStream().write(`id: e0\nretry: ${retry}\ndata:\n\n`).end()),
    GET(x, server) {
      const last = x.headers["last-event-id"];
      if (!last) return server.serve(x);
      const [origin] = server.seen("tools/call");
      x.progressToken = origin.params._meta.progressToken;
      x.envelope = (result) => origin.envelope(result);
      return resume(x, Number(last.slice(1)));
    },
  },
});
const done = (x) => x.startStream().finish(textResult("done"), "last");

theme("a stream with event ids", () => {
  const stepwise = (x, step) =>
    step < 12
      ? x
          .startStream()
          .progress(step + 1, `e${step + 1}`)
          .end()
      : done(x);
  scenario(
    "is resumed as often as it gets further",
    ["legacy"],
    resumable(stepwise),
    async ({ open, server }) => {
      const steps = [];
      const result = await call(await open(), "pay", { onProgress: ({ progress }) => steps.push(progress) });
      assert.deepEqual([textOf(result), sends(server, "pay")], ["done", 1]);
      assert.deepEqual(steps, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    },
  );

  const polled = (x) => (x.server.count("GET") < 10 ? x.startStream().end() : done(x));
  scenario("is polled while the server has nothing new", ["legacy"], resumable(polled), async ({ open }) => {
    assert.equal(textOf(await call(await open(), "pay")), "done");
  });

  scenario(
    "is resumed no sooner than `retry` says",
    ["legacy"],
    resumable(done, 700),
    async ({ open, server }) => {
      await call(await open(), "pay");
      assert.ok(server.seen("GET")[0].at - server.seen("tools/call")[0].at >= 690);
    },
  );

  const leftOpen = (x) => x.startStream().event(x.envelope(textResult("done")));
  scenario("is hung up on after its response", ["legacy"], resumable(leftOpen), async ({ open, server }) => {
    await call(await open(), "pay");
    await until(() => !server.stillOpen());
  });

  for (const [name, stumble] of Object.entries({
    "a 503": webPage(503),
    "a 409": webPage(409),
    "a hang-up": (x) => x.cut(),
  })) {
    scenario(
      `is resumed after ${name}`,
      ["legacy"],
      resumable((x) => (x.server.count("GET") < 2 ? stumble(x) : done(x))),
      async ({ open }) => {
        assert.equal(textOf(await call(await open(), "pay")), "done");
      },
    );
  }

  // A 404 here is a stale session too, but the tool has already run.
  for (const status of [200, 400, 401, 404, 405, 500]) {
    scenario(
      `fails when resuming gets a ${status} page`,
      ["legacy"],
      resumable(webPage(status)),
      async ({ open, server }) => {
        const client = await open();
        await fails(call(client, "pay"), "network|http|auth|protocol");
        await works(client);
        assert.equal(sends(server, "pay"), 1);
      },
    );
  }

  scenario(
    "that never gets further ends, without a storm",
    ["legacy"],
    resumable((x) => x.startStream().end(), 0),
    async ({ open, server }) => {
      await fails(call(await open(), "pay", { timeout: 2000 }), "network|timeout");
      assert.ok(server.count("GET") < 40, `${server.count("GET")} requests`);
    },
  );

  scenario(
    "is not resumed once the call is aborted",
    ["legacy"],
    resumable(done, 1500),
    async ({ open, server }) => {
      const controller = new AbortController();
      const aborted = assert.rejects(call(await open(), "pay", { signal: controller.signal }), {
        name: "AbortError",
      });
      await until(() => sends(server, "pay"));
      controller.abort();
      await aborted;
      await sleep(1700);
      assert.equal(server.count("GET"), 0);
    },
  );
});
