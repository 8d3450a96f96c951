// The notification stream, and the answers that notifications get.
import assert from "node:assert/strict";
import { textResult, tool, unlessEcho, webPage } from "./mock/features.mjs";
import { FILLED, FORM } from "./mock/requests.mjs";
import {
  atFirst,
  call,
  EVERY_WIRE,
  heard,
  namesOf,
  only,
  STREAMABLE,
  scenario,
  sleep,
  textOf,
  theme,
  until,
  WITH_SESSIONS,
  works,
} from "./scenario.mjs";

const onStream = (handler) => ({ on: { GET: handler, "subscriptions/listen": handler } });
const attempts = (server) => server.count("GET") + server.count("subscriptions/listen");

const REFUSALS = {
  "ends at once": (x) => x.startStream().end(),
  "asks for no delay and ends": (x) => x.startStream().write("retry: 0\n\n").end(),
  "sends one event and ends": (x, server) => [server.serve(x), server.announceTools(), x.end()],
  "is cut at once": (x) => x.cut(),
  "never gets its headers": () => {},
  "is a web page": webPage(200),
  "is a JSON result": (x) => x.reply({}),
  "is an unknown method": (x) => x.fail(-32601, "Method not found", 404),
};
for (const status of [204, 400, 401, 403, 404, 405, 409, 429, 500, 503])
  REFUSALS[`gets a ${status}`] = (x) => x.send(status);

theme("the notification stream", () => {
  scenario("is not opened without a listener or a callback", STREAMABLE, {}, async ({ open, server }) => {
    const client = await open();
    client.on("status", () => {});
    await client.listTools();
    await works(client);
    assert.equal(attempts(server), 0);
  });

  scenario("is one for all listeners, and closes with the last", STREAMABLE, {}, async ({ open, server }) => {
    const client = await open();
    const stops = ["toolsChanged", "toolsChanged", "promptsChanged"].map((event) =>
      client.on(event, () => {}),
    );
    await until(() => server.announceTools() && server.openStreams() === 1);
    for (const stop of stops) stop();
    await until(() => !server.openStreams());
  });

  for (const [name, refusal] of Object.entries(REFUSALS)) {
    scenario(
      `that ${name} leaves calls working, and starts no storm`,
      STREAMABLE,
      onStream(refusal),
      async ({ open, server }) => {
        const client = await open();
        const started = performance.now();
        heard(client, "toolsChanged");
        await until(() => attempts(server));
        await works(client);
        await sleep(1200);
        await works(client);
        const allowed = 4 + (performance.now() - started) / 600;
        assert.ok(attempts(server) <= allowed, `${attempts(server)} attempts`);
        assert.ok(server.count("initialize") <= 2, `${server.count("initialize")} sessions`);
      },
    );
  }

  scenario(
    "that is refused for good is a warning",
    STREAMABLE,
    onStream((x) => x.fail(-32601, "No", 400)),
    async ({ open, warnings }) => {
      heard(await open(), "toolsChanged");
      await until(() => warnings.length);
    },
  );

  for (const status of [409, 429, 502, 503]) {
    scenario(
      `opens after a passing ${status}`,
      STREAMABLE,
      onStream(atFirst(webPage(status), 2)),
      async ({ open, server }) => {
        heard(await open(), "toolsChanged");
        await until(() => server.announceTools());
      },
    );
  }

  scenario(
    "waits as long as Retry-After says",
    STREAMABLE,
    onStream(atFirst(webPage(429, { "retry-after": "2" }))),
    async ({ open, server }) => {
      heard(await open(), "toolsChanged");
      await until(() => server.announceTools());
      const [first, second] = [...server.seen("GET"), ...server.seen("subscriptions/listen")];
      assert.ok(second.at - first.at >= 1990, `waited ${second.at - first.at} ms`);
    },
  );

  for (const how of ["cut", "end"]) {
    scenario(
      `is reopened after a ${how}, and every list counts as changed`,
      EVERY_WIRE,
      {},
      async ({ open, server }) => {
        const client = await open();
        const changes = ["toolsChanged", "promptsChanged", "resourcesChanged"].map((event) =>
          heard(client, event),
        );
        await until(() => server.announceTools() && changes[0].length);
        for (let round = 0; round < 2; round++) {
          await works(client);
          for (const list of changes) list.length = 0;
          server.dropStreams(how);
          await until(() => changes.every((list) => list.length) && server.openStreams() === 1);
        }
      },
    );
  }

  const endsPolitely = (x, server) => [server.serve(x), x.finish({})];
  scenario(
    "is reopened after the server ends it with a result",
    ["modern"],
    onStream(atFirst(endsPolitely)),
    async ({ open, server }) => {
      heard(await open(), "toolsChanged");
      await until(() => attempts(server) > 1 && server.announceTools());
    },
  );

  const cached = {
    "tools/list": (x, server) =>
      x.reply({ tools: [tool(`v${server.count("tools/list")}`)], ttlMs: 3_600_000 }),
  };
  scenario("empties the cache after a gap", ["modern"], { on: cached }, async ({ open, server }) => {
    const client = await open();
    const changes = heard(client, "toolsChanged");
    await until(() => server.openStreams());
    const before = namesOf((await client.listTools()).tools);
    server.dropStreams("cut");
    await until(() => changes.length);
    assert.notDeepEqual(namesOf((await client.listTools()).tools), before);
  });

  const numbered = (x) =>
    x.startStream().write("retry: 10\n").event({ method: "notifications/tools/list_changed" }, "n7").end();
  scenario(
    "is resumed from its last event",
    ["legacy"],
    onStream(atFirst(numbered)),
    async ({ open, server }) => {
      heard(await open(), "toolsChanged");
      await until(() => server.count("GET") > 1);
      assert.equal(server.seen("GET")[1].headers["last-event-id"], "n7");
    },
  );

  const forgets = (x, server) =>
    x.headers["last-event-id"] ? x.fail(-32000, "Invalid event ID", 400) : atFirst(numbered)(x, server);
  scenario(
    "starts afresh when its last event is forgotten",
    ["legacy"],
    onStream(forgets),
    async ({ open, server }) => {
      heard(await open(), "toolsChanged");
      await until(() => server.announceTools());
    },
  );

  scenario("may be quiet for longer than the timeout", EVERY_WIRE, {}, async ({ open, server }) => {
    const changes = heard(await open({ timeout: 2500 }), "toolsChanged");
    await until(() => server.openStreams());
    await sleep(3000);
    assert.deepEqual([attempts(server), server.announceTools()], [1, 1]);
    await until(() => changes.length);
  });

  const noisy = (x, server) => [
    server.serve(x),
    x.write('data: oops\n\ndata: 7\n\ndata: {"id":99,"result":{}}\n\n'),
  ];
  scenario("survives rubbish", STREAMABLE, onStream(noisy), async ({ open, server }) => {
    const changes = heard(await open(), "toolsChanged");
    await until(() => server.announceTools() && changes.length);
    assert.equal(attempts(server), 1);
  });

  // The official 1.x server sends such a request nowhere if the stream is not open yet.
  const asksOnStream = {
    "tools/call": unlessEcho((x, server) => {
      server.asked = x;
      if (!server.notify({ id: "q", ...FORM })) x.reply(textResult("no stream"));
    }),
    response: (x, server) => [x.send(202), server.asked.reply(textResult(x.message.result.action))],
  };
  scenario(
    "is open for a callback before the first call",
    WITH_SESSIONS,
    { on: asksOnStream },
    async ({ open }) => {
      assert.equal(textOf(await call(await open({ onElicitForm: () => FILLED }), "ask")), "accept");
    },
  );

  scenario(
    "carries pings and unknown requests, which are answered",
    WITH_SESSIONS,
    {},
    async ({ open, server }) => {
      heard(await open(), "toolsChanged");
      await until(() => server.notify({ id: 0, method: "ping", params: null }));
      server.notify({ id: "", method: "vendor/new" });
      await until(() => server.count("response") === 2);
      const answer = (id) => server.seen("response").find((x) => x.id === id).message;
      assert.deepEqual([answer(0).result, answer("").error.code], [{}, -32601]);
    },
  );
});

const ACKNOWLEDGEMENTS = {
  "a 204": (x) => x.send(204),
  "a 201 with text": (x) => x.send(201, { "content-type": "text/plain" }, "OK"),
  "a web page": webPage(200),
  "a result with a null id": (x) => x.json({ jsonrpc: "2.0", id: null, result: {} }),
  "an error with a null id": (x) => x.fail(-32601, "Method not found"),
  "JSON null": (x) => x.json(null, 202),
  "an empty stream": (x) => x.startStream().end(),
  "a stream that stays open": (x) => x.startStream(),
};

theme("a notification", () => {
  for (const [name, answer] of Object.entries(ACKNOWLEDGEMENTS)) {
    scenario(
      `may be answered with ${name}`,
      WITH_SESSIONS,
      { intercept: only("notifications/initialized", answer) },
      async ({ open, server }) => {
        await works(await open());
        await until(() => !server.stillOpen("notifications/initialized"));
      },
    );
  }
});
