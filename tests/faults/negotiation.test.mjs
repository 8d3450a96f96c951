// How servers meet the first request.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { CAPABILITIES, SERVER_INFO, webPage } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import {
  EVERY_WIRE,
  fails,
  inTime,
  only,
  scenario,
  theme,
  until,
  WITH_SESSIONS,
  works,
} from "./scenario.mjs";

const OLD_ANSWERS = {
  "an empty 202": (x) => x.send(202),
  "an empty 204": (x) => x.send(204),
  "an empty JSON body": (x) => x.send(200, { "content-type": "application/json" }),
  "an empty result": (x) => x.reply({}),
  "a null result": (x) => x.reply(null),
  "a web page": webPage(200),
  "a framework's 422": (x) => x.json({ detail: [{ msg: "Input should be 'ping'" }] }, 422),
  "an error that is a string": (x) => x.json({ error: "unknown method" }, 400),
  "an error with a null id": (x) =>
    x.json({ jsonrpc: "2.0", id: null, error: { code: -32700, message: "No" } }),
  "an error with a made-up id": (x) =>
    x.json({ id: "server-error", error: { code: -32600, message: "No" } }, 400),
  "an error on a stream left open": (x) =>
    x.startStream().event({ id: x.id, error: { code: -32602, message: "No" } }),
  "a stream that ends at once": (x) => x.startStream().end(),
  "a hang-up": (x) => x.cut(),
  "an old complaint about the version": (x) =>
    x.fail(-32000, "Unsupported protocol version: 2026-07-28", 400),
};
for (const status of [400, 403, 404, 405, 406, 415, 500, 501, 502, 503]) {
  OLD_ANSWERS[`a plain ${status}`] = (x) => x.send(status, { "content-type": "text/plain" }, "No");
}
for (const [code, status] of [
  [-32601, 404],
  [-32600, 400],
  [-32602, 200],
  [-32603, 500],
  [-32001, 400],
  [-32002, 200],
  [0, 200],
]) {
  OLD_ANSWERS[`error ${code} under ${status}`] = (x) => x.fail(code, "No", status);
}

const probed = (answer) => ({ intercept: only("server/discover", answer) });
const unsupported = (supported) => (x) =>
  x.fail(-32022, "Unsupported", 400, { supported, requested: "2026-07-28" });
const greeting = (fields) => ({
  protocolVersion: "2025-11-25",
  capabilities: CAPABILITIES,
  serverInfo: SERVER_INFO,
  ...fields,
});

theme("an old server", () => {
  for (const [name, answer] of Object.entries(OLD_ANSWERS)) {
    scenario(`meets the probe with ${name}`, WITH_SESSIONS, probed(answer), async ({ open }) =>
      works(await open()),
    );
  }

  scenario(
    "never answers the probe",
    WITH_SESSIONS,
    probed(() => {}),
    async ({ open, server }) => {
      await works(await open({ timeout: 4000 }));
      await until(() => !server.stillOpen("server/discover"));
    },
  );

  for (const version of ["2024-11-05", "2025-03-26", "2025-06-18"]) {
    scenario(`speaks ${version}`, WITH_SESSIONS, { version }, async ({ open }) => {
      const client = await open();
      assert.equal(client.protocolVersion, version);
      await works(client);
    });
  }

  scenario(
    "speaks an unknown version",
    WITH_SESSIONS,
    { version: "1999-01-01" },
    async ({ open, server }) => {
      await fails(open(), "unsupported", /1999-01-01/);
      await until(() => !server.stillOpen());
    },
  );

  for (const fields of [{ serverInfo: undefined }, { capabilities: null, instructions: null }]) {
    const intercept = only("initialize", (x, proceed) => {
      x.reply = () => x.json(x.envelope(greeting(fields)));
      proceed(x);
    });
    scenario(`leaves out ${Object.keys(fields)}`, ["legacy"], { intercept }, async ({ open }) => {
      const client = await open();
      assert.equal(typeof client.capabilities, "object");
      assert.equal(client.instructions, undefined);
      await works(client);
    });
  }

  for (const status of [400, 404, 405]) {
    const intercept = (x, proceed) =>
      x.verb === "POST" && x.path === "/mcp" ? webPage(status)(x) : proceed(x);
    scenario(`answers every POST to its URL ${status}`, ["sse"], { intercept }, async ({ open }) =>
      works(await open()),
    );
  }

  // Starlette mounts the stream's handler for every verb.
  const streamsOnPost = (x, proceed) =>
    x.verb === "POST" && x.path === "/mcp"
      ? x.startStream().write("event: endpoint\ndata: /messages?session=unused\n\n")
      : proceed(x);
  scenario(
    "answers a POST to its URL with the stream",
    ["sse"],
    { intercept: streamsOnPost },
    async ({ open }) => works(await open()),
  );

  for (const [name, answer] of Object.entries({
    silence: () => {},
    "an exit": (x) => x.cut(),
    "a log line and an exit": (x) => [x.write("Traceback\n"), x.cut()],
  })) {
    test(`meets the probe with ${name} (pipe)`, async () => {
      const server = pipe("legacy", { "server/discover": answer });
      const client = await inTime(connect(server.start));
      await works(client);
      await client.close();
      await until(() => !server.running);
    });
  }
});

theme("a modern server", () => {
  scenario(
    "that has only newer versions is not sent initialize",
    ["modern"],
    probed(unsupported(["2099-01-01"])),
    async ({ open, server }) => {
      await fails(open(), "unsupported", /2099-01-01/);
      assert.equal(server.count("initialize"), 0);
    },
  );

  scenario(
    "that offers an old version gets it",
    ["legacy"],
    { version: "2025-06-18", ...probed(unsupported(["2099-01-01", "2025-06-18"])) },
    async ({ open, server }) => {
      await works(await open());
      assert.equal(server.seen("initialize")[0].params.protocolVersion, "2025-06-18");
    },
  );

  scenario(
    "that refuses the version it offers is not asked for ever",
    ["modern"],
    probed(unsupported(["2026-07-28"])),
    async ({ open, server }) => {
      await fails(open(), "unsupported|rpc|protocol");
      assert.ok(server.log.length < 6);
    },
  );

  scenario(
    "that finds fault with the headers is not sent initialize",
    ["modern"],
    probed((x) => x.fail(-32020, "Header mismatch", 400)),
    async ({ open, server }) => {
      await fails(open(), "rpc|protocol", /header/i);
      assert.equal(server.count("initialize"), 0);
    },
  );

  const STUMBLES = {
    429: webPage(429, { "retry-after": "0" }),
    500: webPage(500),
    502: webPage(502),
    503: webPage(503),
    "a hang-up": (x) => x.cut(),
  };
  for (const [name, stumble] of Object.entries(STUMBLES)) {
    const on = { "server/discover": (x, server) => (server.log.length === 1 ? stumble(x) : server.serve(x)) };
    scenario(
      `that first answers with ${name} is not taken for an old one`,
      ["modern"],
      { on },
      async ({ open }) => {
        assert.equal((await open()).protocolVersion, "2026-07-28");
      },
    );
  }
});

theme("a server that cannot be used", () => {
  for (const status of [404, 429, 500, 502, 503]) {
    scenario(
      `answers everything ${status}`,
      ["legacy"],
      { intercept: webPage(status) },
      async ({ open, server }) => {
        assert.equal((await fails(open(), "http", new RegExp(status))).status, status);
        assert.ok(server.log.length < 12);
      },
    );
  }

  scenario("is down", ["legacy"], {}, async ({ open, server }) => {
    server.stop();
    await fails(open(), "network", /127\.0\.0\.1/);
  });

  scenario(
    "wants a sign-in for everything",
    ["legacy"],
    { intercept: webPage(401) },
    async ({ open, server }) => {
      assert.equal((await fails(open(), "auth")).status, 401);
      assert.deepEqual(
        server.log.map((x) => x.kind),
        ["server/discover", "initialize"],
      );
    },
  );

  scenario("forbids everything", ["legacy"], { intercept: webPage(403) }, async ({ open }) => {
    assert.equal((await fails(open(), "auth|http", /403/)).status, 403);
  });

  for (const [kind, wire] of [
    ["initialize", "legacy"],
    ["GET", "sse"],
  ]) {
    scenario(`wants a sign-in for ${kind}`, [wire], { intercept: only(kind, webPage(401)) }, ({ open }) =>
      fails(open(), "auth"),
    );
    scenario(`has an outage at ${kind}`, [wire], { intercept: only(kind, webPage(503)) }, ({ open }) =>
      fails(open(), "http", /503/),
    );
  }

  scenario(
    "refuses initialize in its own words",
    WITH_SESSIONS,
    {
      intercept: only("initialize", (x, proceed) =>
        proceed(Object.assign(x, { reply: () => x.fail(-32000, "The database is away") })),
      ),
    },
    ({ open }) => fails(open(), "rpc", /database is away/),
  );

  scenario("never answers", ["legacy"], { intercept: () => {} }, async ({ open, server }) => {
    await fails(open({ timeout: 300 }), "timeout");
    await until(() => !server.stillOpen());
  });

  scenario(
    "opens a stream and never names an endpoint",
    ["sse"],
    { intercept: only("GET", (x) => x.startStream()) },
    async ({ open, server }) => {
      await fails(open({ timeout: 2000 }), "timeout|protocol");
      await until(() => !server.stillOpen());
    },
  );

  scenario(
    "stalls until connecting is aborted",
    EVERY_WIRE,
    { intercept: only("initialize", () => {}), on: { "server/discover": () => {} } },
    async ({ open, server, wire }) => {
      const controller = new AbortController();
      const connecting = open({ signal: controller.signal });
      await until(() => server.stillOpen(wire === "modern" ? "server/discover" : "initialize"));
      controller.abort("enough");
      await assert.rejects(connecting, (reason) => reason === "enough");
      await until(() => !server.stillOpen());
    },
  );
});
