// Each limit refuses what is past it, accepts what is within it, and leaves the client usable.
// `maxStreamsPerOrigin` is a browser's: see browser/cases/connections.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { echoResult, otherTools, textResult, tool } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { asking, FILLED, FORM } from "./mock/requests.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  heard,
  inTime,
  STREAMABLE,
  scenario,
  sends,
  sleep,
  textOf,
  theme,
  until,
  WITH_SESSIONS,
  works,
} from "./scenario.mjs";

/** A result of as many bytes as the tool's name says. */
const sized = (x) => textResult("é".repeat(x.params.name / 2));
const idLast = ({ id, ...message }) => ({ ...message, id });

/** Asserts that `refused` is a `limit` error that names the limit, and that the client then works. */
async function refuses(client, refused, limit) {
  await fails(refused, "limit", new RegExp(limit));
  await works(client);
}

theme("maxMessageBytes", () => {
  const REPLIES = {
    JSON: (x) => x.reply(sized(x)),
    "an event": (x) => x.startStream().finish(sized(x)),
    "an event whose id comes last": (x) =>
      x
        .startStream()
        .event(idLast(x.envelope(sized(x))))
        .end(),
  };
  for (const [name, reply] of Object.entries(REPLIES)) {
    scenario(`counts the bytes of ${name}`, EVERY_WIRE, otherTools(reply), async ({ open, server }) => {
      const client = await open({ limits: { maxMessageBytes: 10_000 } });
      const [within, past] = [call(client, "9800"), call(client, "10002")];
      await Promise.all([within, refuses(client, past, "maxMessageBytes")]);
      assert.equal(sends(server, "10002"), 1);
    });
  }

  test("counts the bytes of a line", async (t) => {
    const client = await connect(pipe("modern", otherTools(REPLIES.JSON).on).start, {
      limits: { maxMessageBytes: 10_000 },
    });
    t.after(() => client.close());
    await inTime(
      Promise.all([refuses(client, call(client, "10002"), "maxMessageBytes"), call(client, "9800")]),
    );
  });

  function chatters(x) {
    x.startStream();
    for (let step = 0; step < 500; step++) x.progress(step);
    x.finish(echoResult(x));
  }
  scenario("is for one message, not a stream", EVERY_WIRE, otherTools(chatters), async ({ open }) =>
    call(await open({ limits: { maxMessageBytes: 2000 } }), "chatty"),
  );

  const FLOODS = {
    JSON: ["application/json", '{"result":"', "x"],
    "data lines": ["text/event-stream", "", `data: ${"x".repeat(93)}\n`],
    "empty data lines": ["text/event-stream", "", "data\n"],
  };
  for (const [name, [type, head, unit]] of Object.entries(FLOODS)) {
    async function flood(x) {
      x.startStream(type).write(head);
      const chunk = unit.repeat(100_000 / unit.length);
      for (let sent = 0; x.open && sent < 500; sent++) await new Promise((done) => x.res.write(chunk, done));
    }
    scenario(`stops ${name} without end`, STREAMABLE, otherTools(flood), async ({ open, server }) => {
      const client = await open({ limits: { maxMessageBytes: 100_000 } });
      await refuses(client, call(client, "flood"), "maxMessageBytes");
      await until(() => !server.stillOpen());
    });
  }

  const fat = (x) =>
    x.reply({ tools: [tool(`t${x.id}`, { description: "x".repeat(5000) })], nextCursor: `c${x.id}` });
  scenario(
    "bounds the pages of a list together",
    EVERY_WIRE,
    { on: { "tools/list": fat } },
    async ({ open, server }) => {
      const client = await open({ limits: { maxMessageBytes: 10_000 } });
      await refuses(client, client.listTools(), "maxMessageBytes");
      assert.ok(server.count("tools/list") < 30);
    },
  );

  scenario(
    "is 64 MiB unless changed",
    ["modern"],
    otherTools((x) => x.reply(textResult("x".repeat(x.params.name)))),
    async ({ open }) => {
      const client = await open();
      assert.equal(textOf(await call(client, String(2 ** 26 - 200))).length, 2 ** 26 - 200);
      await refuses(client, call(client, String(2 ** 26)), "maxMessageBytes");
    },
  );
});

theme("maxDepth", () => {
  function nested(x) {
    const depth = Number(x.params.name);
    const json = JSON.stringify(x.envelope({ content: [], structuredContent: { a: "@" } }));
    x.startStream()
      .write(`data: ${json.replace('"@"', "[".repeat(depth) + "]".repeat(depth))}\n\n`)
      .end();
  }
  scenario("is 512 unless changed", EVERY_WIRE, otherTools(nested), async ({ open }) => {
    const client = await open();
    await call(client, "500");
    for (const depth of ["520", "500000"]) await refuses(client, call(client, depth), "maxDepth");
  });

  scenario("can be lowered", STREAMABLE, otherTools(nested), async ({ open }) => {
    const client = await open({ limits: { maxDepth: 20 } });
    await call(client, "15");
    await refuses(client, call(client, "25"), "maxDepth");
  });

  const list = { type: "array", items: { $ref: "#/$defs/list" } };
  const outputSchema = { type: "object", properties: { a: { $ref: "#/$defs/list" } }, $defs: { list } };
  scenario(
    "can be raised without overflowing a stack",
    ["modern"],
    { tools: [tool("200000", { outputSchema })], ...otherTools(nested) },
    async ({ open }) => {
      const client = await open({ limits: { maxDepth: 1e6 } });
      await client.listTools();
      await call(client, "200000").catch((error) => assert.equal(error.kind, "limit"));
      await works(client);
    },
  );
});

theme("a schema that is costly to check", () => {
  const doubling = Object.fromEntries(
    Array.from({ length: 60 }, (_, level) => [
      level,
      level < 59 ? { allOf: Array(2).fill({ $ref: `#/$defs/${level + 1}` }) } : {},
    ]),
  );
  const COSTLY = {
    "a $ref to itself": [{ $ref: "#/properties/a" }, 1],
    "a $ref cycle through allOf": [{ allOf: [{ $ref: "#/properties/a" }] }, 1],
    "references that double": [{ $ref: "#/$defs/0" }, 1],
    "a pattern that backtracks": [{ pattern: "^(a+)+$" }, `${"a".repeat(50)}!`],
    "unique items among many": [{ uniqueItems: true }, Array.from({ length: 100_000 }, (_, n) => ({ n }))],
  };
  for (const [name, [a, value]] of Object.entries(COSTLY)) {
    const script = {
      tools: [tool("costly", { outputSchema: { type: "object", properties: { a }, $defs: doubling } })],
      ...otherTools((x) => x.reply({ content: [], structuredContent: { a: value } })),
    };
    scenario(`through ${name} does not hang the client`, ["modern"], script, async ({ open }) => {
      const client = await open();
      await client.listTools();
      await call(client, "costly").catch((error) => assert.match(error.kind, /limit|validation/));
      await works(client);
    });
  }
});

theme("the other limits", () => {
  const pages = (x) =>
    x.reply({
      tools: [tool(`t${x.id}`)],
      nextCursor: x.params.cursor === "4" ? undefined : String(Number(x.params.cursor ?? 0) + 1),
    });
  scenario("maxPages", EVERY_WIRE, { on: { "tools/list": pages } }, async ({ open }) => {
    assert.equal((await (await open({ limits: { maxPages: 5 } })).listTools()).tools.length, 5);
    const client = await open({ limits: { maxPages: 4 } });
    await refuses(client, client.listTools(), "maxPages");
  });

  function asksAgain(x) {
    const round = Number(x.params.requestState ?? 0);
    if (round === Number(x.params.name)) return x.reply(echoResult(x));
    x.reply({
      resultType: "input_required",
      inputRequests: { question: FORM },
      requestState: String(round + 1),
    });
  }
  scenario("maxInputRounds", ["modern"], otherTools(asksAgain), async ({ open }) => {
    const client = await open({ limits: { maxInputRounds: 3 }, onElicitForm: () => FILLED });
    await call(client, "3");
    await refuses(client, call(client, "4"), "maxInputRounds");
  });

  scenario(
    "maxInputRounds, when nothing is asked",
    ["modern"],
    otherTools((x) => x.reply({ resultType: "input_required", requestState: "again" })),
    async ({ open }) => {
      const client = await open({ limits: { maxInputRounds: 3 } });
      await refuses(client, call(client, "loop"), "maxInputRounds");
    },
  );

  async function progresses(x) {
    x.startStream();
    for (let step = 0; step < 200; step++) await sleep(50, x.progress(step));
  }
  for (const [name, script] of Object.entries({
    progress: otherTools(progresses),
    "a callback": asking(FORM),
  })) {
    scenario(`maxTotalTimeMs, despite ${name}`, EVERY_WIRE, script, async ({ open, server }) => {
      const client = await open({
        limits: { maxTotalTimeMs: 3000 },
        onElicitForm: () => new Promise(() => {}),
      });
      await refuses(client, call(client, "slow"), "maxTotalTimeMs");
      await until(() => !server.stillOpen("tools/call"));
    });
  }

  scenario("maxServerRequests", WITH_SESSIONS, {}, async ({ open, server }) => {
    const forms = [];
    const client = await open({
      limits: { maxServerRequests: 4 },
      onElicitForm: () => new Promise((answer) => forms.push(answer)),
    });
    await until(() => server.openStreams());
    for (let id = 0; id < 7; id++) server.notify({ id, ...FORM });
    await until(() => server.count("response") === 3);
    assert.deepEqual([forms.length, server.answers()], [4, []]);
    await works(client);
    for (const answer of forms) answer(FILLED);
    await until(() => server.answers().length === 4);
    server.notify({ id: 7, ...FORM });
    await until(() => forms.length === 5);
  });

  const inputRequests = Object.fromEntries(Array.from({ length: 7 }, (_, index) => [`q${index}`, FORM]));
  scenario(
    "maxServerRequests, in one result",
    ["modern"],
    otherTools((x) => x.reply({ resultType: "input_required", inputRequests })),
    async ({ open }) => {
      const client = await open({
        limits: { maxServerRequests: 4 },
        onElicitForm: () => new Promise(() => {}),
      });
      await refuses(client, call(client, "ask"), "maxServerRequests");
    },
  );

  const lasting = {
    "resources/read": (x) =>
      x.reply({ contents: [{ uri: x.params.uri, text: "x".repeat(10_000) }], ttlMs: 3_600_000 }),
  };
  for (const [maxCacheBytes, expected] of [
    [undefined, "abcd"],
    [25_000, "abcda"],
    [5000, "abcdda"],
    [0, "abcdda"],
  ]) {
    scenario(`maxCacheBytes: ${maxCacheBytes}`, ["modern"], { on: lasting }, async ({ open, server }) => {
      const client = await open({ limits: { maxCacheBytes } });
      for (const name of "abcdda") await client.readResource({ uri: `mock://${name}` });
      assert.equal(
        server
          .seen("resources/read")
          .map((x) => x.params.uri.at(-1))
          .join(""),
        expected,
      );
    });
  }

  scenario("a flood of notifications is all heard", EVERY_WIRE, {}, async ({ open, server }) => {
    const client = await open();
    const updates = heard(client, "resourceUpdated");
    await client.subscribeResource({ uri: "mock://note" });
    await until(() => server.announceResource("mock://note"));
    for (let sent = 1; sent < 5000; sent++) server.announceResource("mock://note");
    await works(client);
    await until(() => updates.length === 5000);
  });

  for (const maxPages of [-1, Number.NaN, "many"]) {
    scenario(`a limit of ${maxPages} is a usage error`, ["modern"], {}, ({ open }) =>
      fails(open({ limits: { maxPages } }), "usage", /maxPages/),
    );
  }
});
