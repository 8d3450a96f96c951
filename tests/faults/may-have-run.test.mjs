// A failed call says whether it may have run, in its field and in words that a model reads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { otherTools, tool, webPage } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { asking, FORM } from "./mock/requests.mjs";
import { taskJob } from "./mock/tasks.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  inTime,
  STREAMABLE,
  scenario,
  sends,
  sleep,
  theme,
  until,
} from "./scenario.mjs";

async function verdict(promise, kinds) {
  const { mayHaveRun, message } = await fails(promise, kinds);
  return { mayHaveRun, saysSo: message.split("may have run").length - 1 };
}
const UNKNOWN = { mayHaveRun: true, saysSo: 1 };
const NOT_RUN = { mayHaveRun: false, saysSo: 0 };
const never = () => new Promise(() => {});
const silent = otherTools(() => {});

theme("a call may have run", () => {
  const REPLIES = {
    "a cut connection": ["network", (x) => x.cut()],
    "a 500": ["http", (x) => x.send(500)],
    "a 504": ["http", (x) => x.send(504)],
    "a web page": ["protocol", webPage(200)],
    "a result that is no object": ["protocol", (x) => x.json({ jsonrpc: "2.0", id: x.id, result: 1 })],
    "a result past the limit": ["limit", (x) => x.reply({ content: [], padding: "x".repeat(20_000) })],
    "a result that breaks its schema": ["validation", (x) => x.reply({ content: [], structuredContent: {} })],
    "a redirect to a result that is gone": ["http", (x) => x.send(303, { location: "/gone" })],
  };
  for (const [name, [kind, reply]] of Object.entries(REPLIES)) {
    const script = {
      tools: [tool("pay", { outputSchema: { type: "object", required: ["total"] } })],
      intercept: (x, proceed) => (x.path === "/gone" ? x.send(404) : proceed(x)),
      ...otherTools(reply),
    };
    scenario(`after ${name}`, STREAMABLE, script, async ({ open, server }) => {
      const client = await open({ limits: { maxMessageBytes: 10_000 } });
      assert.deepEqual(await verdict(call(client, "pay"), kind), UNKNOWN);
      assert.equal(sends(server, "pay"), 1);
    });
  }

  scenario("after a timeout", EVERY_WIRE, silent, async ({ open }) => {
    assert.deepEqual(await verdict(call(await open(), "pay", { timeout: 100 }), "timeout"), UNKNOWN);
  });

  scenario("after close()", EVERY_WIRE, silent, async ({ open, server }) => {
    const client = await open();
    const ended = verdict(call(client, "pay"), "closed");
    await until(() => sends(server, "pay"));
    await client.close();
    assert.deepEqual(await ended, UNKNOWN);
    assert.deepEqual(await verdict(call(client, "pay"), "closed"), NOT_RUN);
  });

  scenario("after the server has asked for input", EVERY_WIRE, asking(FORM), async ({ open }) => {
    const client = await open({ onElicitForm: () => void client.close() ?? never() });
    assert.deepEqual(await verdict(call(client, "pay"), "closed"), UNKNOWN);
  });

  for (const era of STREAMABLE) {
    scenario("once it is a task", [era], taskJob(era), async ({ open }) => {
      const client = await open();
      assert.deepEqual(
        await verdict(call(client, "job", { onTask: () => client.close() }), "closed"),
        UNKNOWN,
      );
    });

    test(`after its process has exited (${era})`, async (t) => {
      const client = await connect(pipe(era, { "tools/call": (x) => x.cut() }).start);
      t.after(() => client.close());
      assert.deepEqual(await verdict(call(client, "pay"), "closed"), UNKNOWN);
    });
  }

  const crashing = otherTools((x) => x.fail(-32603, "The tool crashed"));
  scenario(
    "after an error of its own, whose words stay the server's",
    EVERY_WIRE,
    crashing,
    async ({ open }) => {
      assert.deepEqual(await verdict(call(await open(), "pay"), "rpc"), { mayHaveRun: true, saysSo: 0 });
    },
  );
});

theme("a call has not run", () => {
  const REFUSALS = {
    "wrong arguments": ["rpc", (x) => x.fail(-32602, "No such tool")],
    "a 401": ["auth", (x) => x.send(401)],
    "a 413": ["http", (x) => x.send(413)],
    "a 429": ["http", (x) => x.send(429)],
  };
  for (const [name, [kind, reply]] of Object.entries(REFUSALS)) {
    scenario(`after ${name}`, STREAMABLE, otherTools(reply), async ({ open }) => {
      assert.deepEqual(await verdict(call(await open(), "pay"), kind), NOT_RUN);
    });
  }

  scenario("while it waits for its token", EVERY_WIRE, {}, async ({ open }) => {
    let token = "first";
    const client = await open({ auth: { token: () => token } });
    token = never();
    assert.deepEqual(await verdict(call(client, "pay", { timeout: 100 }), "timeout"), NOT_RUN);
  });

  const unauthorized = otherTools((x) => x.send(401));
  scenario("while the user signs in", STREAMABLE, unauthorized, async ({ open }) => {
    const onUnauthorized = () => void client.close() ?? never();
    const client = await open({ auth: { token: () => "old", onUnauthorized } });
    assert.deepEqual(await verdict(call(client, "pay"), "closed"), NOT_RUN);
  });

  scenario("if it is a read", STREAMABLE, { on: { "resources/read": () => {} } }, async ({ open }) => {
    const read = (await open()).readResource({ uri: "mock://note" }, { timeout: 100 });
    assert.deepEqual(await verdict(read, "timeout"), NOT_RUN);
  });
});

test("a process that owes an answer outlasts two probes, and is replaced in the end", async (t) => {
  const deaf = () => {};
  const server = pipe("legacy", { "tools/call": deaf, "tools/list": deaf, ping: deaf });
  const client = await connect(server.start, { keepAliveMs: 50 });
  t.after(() => client.close());
  await fails(call(client, "export", { timeout: 10 }), "timeout");
  await until(() => server.starts > 1);
  assert.ok(server.count("ping") >= 19, `${server.count("ping")} pings`);
});

test("connect() does not wait for a factory whose transport it will not use", async () => {
  const { promise: made, resolve: make } = Promise.withResolvers();
  const stop = new AbortController();
  const aborted = connect(() => made, { signal: stop.signal });
  stop.abort();
  await assert.rejects(inTime(aborted), { name: "AbortError" });
  await fails(inTime(connect(never, { timeout: "soon" })), "usage");
  const server = pipe("modern");
  make(server.start());
  await sleep(0);
  await until(() => server.running === 0);
});
