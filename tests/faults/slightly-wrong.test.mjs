// A server that is slightly wrong, where its meaning is plain, is read as meant.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { SERVER_INFO, tool } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import {
  atFirst,
  call,
  EVERY_WIRE,
  fails,
  namesOf,
  only,
  READS,
  STREAMABLE,
  scenario,
  theme,
  until,
  works,
} from "./scenario.mjs";

const giving = (outputSchema, structuredContent) => ({
  tools: [tool("get", { outputSchema })],
  on: { "tools/call": (x) => x.reply({ content: [], structuredContent }) },
});

theme("results", () => {
  const nullable = { type: "object", properties: { note: { type: "string", nullable: true } } };
  scenario("`nullable: true` allows null", STREAMABLE, giving(nullable, { note: null }), async ({ open }) => {
    assert.deepEqual((await call(await open(), "get")).structuredContent, { note: null });
  });
  scenario(
    "`nullable: true` allows nothing else",
    STREAMABLE,
    giving(nullable, { note: 1 }),
    async ({ open }) => {
      await fails(call(await open(), "get"), "validation");
    },
  );

  scenario(
    "[] is an empty object where one is due",
    STREAMABLE,
    giving({ type: "object", properties: [] }, []),
    async ({ open, warnings }) => {
      assert.deepEqual([(await call(await open(), "get")).structuredContent, warnings], [{}, []]);
    },
  );

  for (const value of [[], [1], null, 0, false, ""]) {
    const schema = { enum: [value] };
    scenario(
      `structuredContent may be ${JSON.stringify(value)}`,
      ["modern"],
      giving(schema, value),
      async ({ open }) => {
        assert.deepEqual((await call(await open(), "get")).structuredContent, value);
      },
    );
  }

  const php = {
    on: {
      ping: (x) => x.reply([]),
      "tools/list": (x) =>
        x.reply({
          tools: [
            tool("a", { inputSchema: [], outputSchema: [] }),
            tool("b", { inputSchema: { type: "object", properties: [] } }),
          ],
        }),
      "tools/call": (x) => x.reply({ content: {} }),
      "prompts/list": (x) => x.reply({ prompts: {} }),
    },
  };
  scenario("PHP's and Lua's empty values", ["legacy"], php, async ({ open, warnings }) => {
    const client = await open();
    await client.ping();
    const schemas = (await client.listTools()).tools.map(({ inputSchema }) => inputSchema);
    assert.deepEqual(schemas, [{ type: "object" }, { type: "object", properties: {} }]);
    assert.deepEqual(
      [(await call(client, "a")).content, (await client.listPrompts()).prompts, warnings],
      [[], [], []],
    );
  });

  const cell = { anyOf: [{ type: "integer" }, { type: "null" }, { type: "string", pattern: "^[a-z]+$" }] };
  const table = {
    type: "object",
    properties: { rows: { type: "array", items: { type: "object", additionalProperties: cell } } },
  };
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, name: "ada", note: null }));
  scenario("a large valid result is not refused", ["modern"], giving(table, { rows }), async ({ open }) => {
    assert.equal((await call(await open(), "get")).structuredContent.rows.length, rows.length);
  });
});

theme("handshakes", () => {
  const REFUSALS = {
    "-32602": (x) => x.fail(-32602, "Invalid params"),
    "-32603 under 500": (x) => x.fail(-32603, "Unrecognized field", 500),
    "a bare 400": (x) => x.send(400),
  };
  for (const [name, refuse] of Object.entries(REFUSALS)) {
    const strict = (isRefused) => ({
      version: "2025-03-26",
      intercept: only("initialize", (x, proceed) => (isRefused(x.params) ? refuse(x) : proceed(x))),
    });
    const options = { onElicitForm() {}, onElicitUrl() {} };
    scenario(
      `refused with ${name} for a newer capability`,
      ["legacy"],
      strict(({ capabilities }) => capabilities.elicitation?.form),
      async ({ open }) => works(await open(options)),
    );
    scenario(
      `refused with ${name} for a newer revision`,
      ["legacy"],
      strict(({ protocolVersion }) => protocolVersion > "2025-03-26"),
      async ({ open }) => works(await open(options)),
    );
  }

  for (const status of [401, 403]) {
    const gateway = { intercept: only("server/discover", (x) => x.send(status)) };
    scenario(`${status} for the probe alone`, ["legacy"], gateway, async ({ open }) => works(await open()));
  }

  for (const [name, outage] of Object.entries({
    502: (x) => x.send(502),
    503: (x) => x.send(503),
    "a cut": (x) => x.cut(),
  })) {
    const hiccup = { on: { "server/discover": atFirst(outage) } };
    scenario(
      `${name} at the probe does not cost the newer revision`,
      ["modern"],
      hiccup,
      async ({ open }) => {
        assert.equal((await open()).protocolVersion, "2026-07-28");
      },
    );

    const bothEras = {
      ...hiccup,
      intercept: only("initialize", (x) =>
        x.reply({ protocolVersion: "2025-11-25", capabilities: {}, serverInfo: SERVER_INFO }),
      ),
    };
    scenario(`${name} at the probe, of a server with both eras`, ["modern"], bothEras, async ({ open }) => {
      assert.equal((await open()).protocolVersion, "2026-07-28");
    });

    const always = { intercept: only("server/discover", outage) };
    scenario(`${name} at every probe, of an older server`, ["legacy"], always, async ({ server, open }) => {
      await works(await open());
      await until(() => server.sessions.size === 1);
    });
  }
});

theme("lists", () => {
  const LISTS = Object.keys(READS).filter((method) => method.endsWith("/list"));
  const refusing = Object.fromEntries(
    LISTS.map((method) => [method, (x) => x.fail(-32601, "Method not found")]),
  );
  const initialize = (x) =>
    x.reply({ protocolVersion: "2025-11-25", capabilities: {}, serverInfo: SERVER_INFO });

  test("one that is neither declared nor there is empty", async (t) => {
    const client = await connect(pipe("legacy", { initialize, ...refusing }).start);
    t.after(() => client.close());
    for (const method of LISTS) assert.deepEqual(Object.values(await READS[method](client)), [[]]);
  });

  test("one that is there but not declared is read", async (t) => {
    const client = await connect(pipe("legacy", { initialize }).start);
    t.after(() => client.close());
    assert.deepEqual(namesOf((await client.listTools()).tools), ["echo"]);
  });

  scenario("one that is declared and fails is an error", EVERY_WIRE, { on: refusing }, async ({ open }) => {
    await fails((await open()).listTools(), "rpc");
  });

  const paging = {
    on: {
      "tools/list"(x, { epoch = "a" }) {
        if (!x.params.cursor)
          return x.reply({
            tools: [tool(`${epoch}1`)],
            nextCursor: epoch,
            ttlMs: 60_000,
            cacheScope: "public",
          });
        return x.params.cursor === epoch
          ? x.reply({ tools: [tool(`${epoch}2`)] })
          : x.fail(-32602, "Invalid cursor");
      },
    },
  };
  scenario(
    "an expired cursor starts the list again, unless it is the app's",
    STREAMABLE,
    paging,
    async ({ server, open }) => {
      const client = await open();
      await client.listTools();
      server.epoch = "b";
      assert.deepEqual(namesOf((await client.listTools()).tools), ["b1", "b2"]);
      await fails(client.listTools({ cursor: "a" }), "rpc", /Invalid cursor/);
    },
  );

  const neverValid = {
    on: {
      "tools/list": (x) =>
        x.params.cursor ? x.fail(-32602, "Invalid cursor") : x.reply({ tools: [], nextCursor: "c" }),
    },
  };
  scenario(
    "a cursor that is never valid is tried twice",
    STREAMABLE,
    neverValid,
    async ({ server, open }) => {
      await fails((await open()).listTools(), "rpc");
      assert.equal(server.count("tools/list"), 4);
    },
  );
});

theme("an empty list", () => {
  for (const empty of [null, undefined, {}]) {
    const on = {
      "resources/read": (x) => x.reply({ contents: empty }),
      "prompts/get": (x) => x.reply({ messages: empty }),
    };
    scenario(`may be written as ${JSON.stringify(empty)}`, STREAMABLE, { on }, async ({ open }) => {
      const client = await open();
      assert.deepEqual((await READS["resources/read"](client)).contents, []);
      assert.deepEqual((await READS["prompts/get"](client)).messages, []);
    });
  }

  for (const status of [400, 404, 405]) {
    const on = {
      "server/discover": (x) => x.reply({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }),
      "prompts/list": (x) => x.send(status),
      "tools/list": (x) => x.send(status),
    };
    scenario(`may be a bare ${status}, if it was not declared`, ["modern"], { on }, async ({ open }) => {
      const client = await open();
      assert.deepEqual(await client.listPrompts(), { prompts: [] });
      await fails(client.listTools(), "http");
    });
  }
});
