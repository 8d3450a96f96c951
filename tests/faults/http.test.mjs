// Busy servers, web pages in place of JSON, and refusals that show that a call did not run.
import assert from "node:assert/strict";
import { otherTools, tool, webPage } from "./mock/features.mjs";
import { asking, FILLED, FORM } from "./mock/requests.mjs";
import {
  atFirst,
  call,
  EVERY_WIRE,
  fails,
  only,
  READS,
  STREAMABLE,
  scenario,
  sends,
  sleep,
  theme,
  until,
  works,
} from "./scenario.mjs";

const busy = (status, retryAfter) =>
  webPage(status, retryAfter === undefined ? {} : { "retry-after": retryAfter });
const listing = (handler) => ({ on: { "tools/list": handler } });
const gap = (server, kind) => server.seen(kind)[1].at - server.seen(kind)[0].at;

theme("a busy server", () => {
  for (const status of [429, 503]) {
    const WAITS = {
      seconds: busy(status, "1"),
      "a date": (x) => busy(status, new Date(Date.now() + 2100).toUTCString())(x),
      "seconds, with a JSON-RPC error": (x) => [
        x.res.setHeader("retry-after", "1"),
        x.send(
          status,
          { "content-type": "application/json" },
          JSON.stringify({ id: x.id, error: { code: -32000, message: "Busy" } }),
        ),
      ],
    };
    for (const [name, answer] of Object.entries(WAITS)) {
      scenario(
        `is given the time that its ${status} asks in ${name}`,
        EVERY_WIRE,
        listing(atFirst(answer)),
        async ({ open, server }) => {
          await (await open()).listTools();
          assert.ok(gap(server, "tools/list") >= 990, `waited ${gap(server, "tools/list")} ms`);
        },
      );
    }

    const atTheDoor = (x, proceed) => (x.at - x.server.log[0].at < 990 ? busy(status, "1")(x) : proceed(x));
    scenario(
      `is waited for when its ${status} meets connect()`,
      EVERY_WIRE,
      { intercept: atTheDoor },
      async ({ open, server }) => {
        await works(await open());
        assert.equal(server.log.filter((x) => x.res.statusCode === status).length, 1);
      },
    );
  }

  for (const [method, read] of Object.entries(READS)) {
    scenario(
      `is asked ${method} again`,
      EVERY_WIRE,
      { on: { [method]: atFirst(busy(429, "0"), 2) } },
      async ({ open }) => read(await open()),
    );
  }

  for (const status of [408, 429, 500, 502, 503, 504]) {
    scenario(
      `is not sent a tool call again after a ${status}`,
      EVERY_WIRE,
      otherTools(busy(status, "0")),
      async ({ open, server }) => {
        const client = await open();
        assert.equal((await fails(call(client, "pay"), "http")).status, status);
        await works(client);
        assert.equal(sends(server, "pay"), 1);
      },
    );
  }

  for (const retryAfter of ["0", "-5", "soon", "", "Thu, 01 Jan 1970 00:00:00 GMT", undefined]) {
    scenario(
      `that stays busy, with Retry-After: ${retryAfter}, is given up`,
      STREAMABLE,
      listing(busy(429, retryAfter)),
      async ({ open, server }) => {
        await fails((await open()).listTools(), "http", /429/);
        assert.ok(server.count("tools/list") <= 6);
      },
    );
  }

  for (const retryAfter of ["3600", "9".repeat(400)]) {
    scenario(
      `that asks for ${retryAfter.length} digits of seconds is not waited for`,
      STREAMABLE,
      listing(busy(503, retryAfter)),
      async ({ open, server }) => {
        await fails((await open()).listTools(), "http", /503/);
        assert.equal(server.count("tools/list"), 1);
      },
    );
  }

  scenario(
    "is not asked again after an abort or a close",
    EVERY_WIRE,
    listing(busy(429, "2")),
    async ({ open, server }) => {
      const [client, controller] = [await open(), new AbortController()];
      const aborted = assert.rejects(client.listTools({}, { signal: controller.signal }), {
        name: "AbortError",
      });
      const closed = fails(client.listTools({ cursor: "next" }), "closed");
      await until(() => server.count("tools/list") === 2);
      controller.abort();
      await aborted;
      await client.close();
      await closed;
      await sleep(2200);
      assert.equal(server.count("tools/list"), 2);
    },
  );
});

theme("a web page in place of JSON", () => {
  for (const status of [200, 400, 403, 413, 500, 502]) {
    const pattern = new RegExp(`(?=.*${status})(?=.*text/html)`, "s");
    scenario(
      `under ${status} is named by connect()`,
      ["legacy"],
      { intercept: webPage(status) },
      ({ open }) => fails(open(), "http|protocol|auth", pattern),
    );
    scenario(
      `under ${status} is named by a call`,
      status === 200 ? STREAMABLE : EVERY_WIRE,
      otherTools(webPage(status)),
      async ({ open }) => {
        const client = await open();
        await fails(call(client, "odd"), "http|protocol|auth", pattern);
        await works(client);
      },
    );
  }

  scenario(
    "that claims to be JSON is named",
    STREAMABLE,
    otherTools(webPage(200, { "content-type": "application/json" })),
    async ({ open }) =>
      fails(call(await open(), "odd"), "http|protocol", /(?=.*200)(?=.*application\/json)/s),
  );

  const huge = (x) => x.send(502, { "content-type": "text/html" }, "<p>Sorry</p>".repeat(200_000));
  scenario("is not quoted at length", EVERY_WIRE, otherTools(huge), async ({ open }) => {
    assert.ok((await fails(call(await open(), "odd"), "http", /502/)).message.length < 1000);
  });

  for (const status of [200, 502]) {
    const endless = (x) => x.res.writeHead(status, { "content-type": "text/html" }).write("<!doctype html>");
    scenario(
      `under ${status} is not read to an end that never comes`,
      STREAMABLE,
      otherTools(endless),
      async ({ open, server }) => {
        await fails(call(await open(), "odd"), "http|protocol", /text\/html/);
        await until(() => !server.stillOpen());
      },
    );
  }
});

theme("a refusal that shows that the call did not run", () => {
  const guarded = only("tools/call", (x, proceed) =>
    x.headers.authorization === "Bearer new" ? proceed(x) : x.send(401),
  );
  scenario(
    "a 401 is sent again with the new token",
    EVERY_WIRE,
    { intercept: guarded },
    async ({ open, server }) => {
      const tokens = ["old", "new"];
      await works(
        await open({ auth: { token: () => tokens[0], onUnauthorized: () => void tokens.shift() } }),
      );
      assert.equal(sends(server, "echo"), 2);
    },
  );

  scenario("a 401 that stays is given up", EVERY_WIRE, { intercept: guarded }, async ({ open, server }) => {
    await fails(call(await open({ auth: { token: () => "old", onUnauthorized() {} } }), "pay"), "auth");
    assert.ok(sends(server, "pay") <= 5);
  });

  const inputSchema = { type: "object", properties: { text: { type: "string", "x-mcp-header": "Text" } } };
  const insists = (x, server) =>
    x.headers["mcp-param-text"] === "echo" ? server.serve(x) : x.fail(-32020, "Header mismatch", 400);
  const needsHeader = { tools: [tool("echo", { inputSchema })], on: { "tools/call": insists } };
  scenario("a header mismatch is sent again after a new list", ["modern"], needsHeader, async ({ open }) =>
    works(await open()),
  );

  scenario("a header mismatch that stays is given up", ["modern"], needsHeader, async ({ open, server }) => {
    await fails(call(await open(), "pay"), "rpc", /mismatch/i);
    assert.ok(sends(server, "pay") <= 2);
  });
});

theme("a message that a busy server turns away", () => {
  for (const kind of ["notifications/initialized", "response"]) {
    const intercept = only(kind, (x, proceed) =>
      x.server.count(kind) === 1 ? x.send(429, { "retry-after": "0" }) : proceed(x),
    );
    scenario(
      `is sent again: ${kind}`,
      ["legacy", "sse"],
      { ...asking(FORM), intercept },
      async ({ open, server }) => {
        const result = await call(await open({ onElicitForm: () => FILLED }), "ask");
        assert.deepEqual([result.content[0].text, server.count(kind)], ["answered", 2]);
      },
    );
  }

  const intercept = only("notifications/initialized", (x) => x.send(503, { "retry-after": "0" }));
  scenario("is not sent for ever", ["legacy"], { intercept }, async ({ open, server }) => {
    await fails(open(), "http", /503/);
    assert.equal(server.count("notifications/initialized"), 4);
  });
});
