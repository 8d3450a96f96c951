// One client that serves many users. tests/packaging/contexts.test.mjs takes the plain paths through each runtime.

import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { otherTools, textResult } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { asking, FILLED, FORM } from "./mock/requests.mjs";
import { taskJob } from "./mock/tasks.mjs";
import { call, EVERY_WIRE, STREAMABLE, scenario, sleep, textOf, theme, until } from "./scenario.mjs";

const storage = new AsyncLocalStorage();
const user = () => storage.getStore() ?? "nobody";
const USERS = Array.from({ length: 12 }, (_, index) => `user${index}`);
const everyone = (act) => Promise.all(USERS.map((name) => storage.run(name, act, name)));

/** Each way to say who is asking writes a header of its own. */
const IDENTIFIED = {
  headers: async () => {
    await sleep(1);
    return { "x-headers": user() };
  },
  auth: { token: () => user(), onUnauthorized: () => true },
  fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, "x-fetch": user() } }),
};
const openAsOwner = (open, options) => storage.run("owner", open, { ...IDENTIFIED, ...options });

function assertFrom(x, name) {
  const { authorization, "x-headers": headers, "x-fetch": fetched } = x.headers;
  assert.deepEqual([authorization, headers, fetched], [`Bearer ${name}`, name, name], `${x}`);
}

const read = (client, name) => client.readResource({ uri: `mock://${name}` });
function assertReadsAreOwn(server) {
  for (const x of server.seen("resources/read")) assertFrom(x, x.params.uri.slice("mock://".length));
}

theme("a call runs in its caller's async context", () => {
  const SETBACKS = {
    "a rest": (x) => x.send(503, { "retry-after": "0" }),
    "a sign-in": (x) => x.send(401),
    "a redirect": (x) => x.send(307, { location: `${x.path}?again` }),
    "a cut connection": (x) => x.cut(),
  };
  for (const [name, setback] of Object.entries(SETBACKS)) {
    const isFirst = (x, server) =>
      server.seen(x.kind).find(({ params }) => params.uri === x.params.uri) === x;
    const on = { "resources/read": (x, server) => (isFirst(x, server) ? setback(x) : server.serve(x)) };
    scenario(`after ${name}`, STREAMABLE, { on }, async ({ server, open }) => {
      const client = await openAsOwner(open);
      await everyone((name) => read(client, name));
      assert.equal(server.count("resources/read"), 2 * USERS.length);
      assertReadsAreOwn(server);
    });
  }

  scenario("after a reconnection, which is connect()'s", EVERY_WIRE, {}, async ({ server, open }) => {
    const client = await openAsOwner(open);
    await storage.run("listener", () => client.on("toolsChanged", () => {}));
    await until(() => server.openStreams() === 1);
    server.restart();
    await everyone((name) => read(client, name));
    await until(() => server.openStreams() === 1);
    await storage.run("owner", () => client.close());
    assertReadsAreOwn(server);
    for (const x of server.log) if (x.kind !== "resources/read") assertFrom(x, "owner");
  });

  const hanging = otherTools(() => {});
  scenario("when another user aborts it", ["legacy", "sse"], hanging, async ({ server, open }) => {
    const client = await openAsOwner(open);
    const abort = new AbortController();
    const calls = everyone((name) => call(client, name, { signal: abort.signal }).catch(() => {}));
    await until(() => server.count("tools/call") === USERS.length);
    storage.run("admin", () => abort.abort());
    await calls;
    await until(() => server.count("notifications/cancelled") === USERS.length);
    for (const x of server.seen("notifications/cancelled"))
      assertFrom(x, server.seen("tools/call").find(({ id }) => id === x.params.requestId).params.name);
  });

  scenario("in its callbacks, and in their answers", STREAMABLE, asking(FORM), async ({ server, open }) => {
    const onElicitForm = (_, { call }) => ({ action: "accept", content: { name: `${user()} ${call}` } });
    const client = await openAsOwner(open, { onElicitForm });
    await everyone((name) => call(client, name, { tag: name }));
    const answers = server.log.filter((x) => x.kind === "response" || x.params.inputResponses);
    assert.equal(answers.length, USERS.length);
    for (const x of answers) {
      const [name, tag] = (x.message.result ?? x.params.inputResponses.question).content.name.split(" ");
      assert.equal(name, tag);
      assertFrom(x, name);
    }
  });

  const lateQuestion = otherTools((x) => {
    if (x.params.name === "slow") return;
    const frame = (message) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;
    x.startStream().write(frame(x.envelope(textResult("done"))) + frame({ id: "late", ...FORM }));
  });
  scenario(
    "and takes no question from another's reply",
    ["legacy"],
    lateQuestion,
    async ({ server, open }) => {
      const asked = [];
      const onElicitForm = (_, { call }) => asked.push([user(), call]) && FILLED;
      const client = await openAsOwner(open, { onElicitForm });
      storage.run("bob", () => call(client, "slow", { tag: "bob" }).catch(() => {}));
      await until(() => server.count("tools/call") === 1);
      await storage.run("ada", () => call(client, "quick"));
      await until(() => asked.length);
      assert.deepEqual(asked, [["owner", undefined]]);
    },
  );

  for (const era of STREAMABLE) {
    const job = taskJob(era);
    scenario("through a task", [era], job, async ({ server, open }) => {
      const client = await openAsOwner(open);
      const seen = [];
      const calls = everyone((name) => {
        const note = () => seen.push([name, user()]);
        return call(client, "job", { onTask: note, onProgress: note, headers: { "x-own": name } });
      });
      await until(() => server.count("tasks/get") > 2 * USERS.length);
      job.finish();
      await calls;
      assert.ok(seen.length >= 3 * USERS.length);
      for (const [name, actual] of seen) assert.equal(actual, name);
      for (const x of server.seen("tasks/get")) assertFrom(x, x.headers["x-own"]);
    });
  }

  test("and in a question that names its task, whoever else is waiting", async (t) => {
    const job = taskJob("legacy");
    const server = pipe("legacy", { ...job.on, "tools/call": (x) => x.params.task && job.create(x) });
    const asked = [];
    const onElicitForm = (_, { call }) => asked.push([user(), call]) && FILLED;
    const client = await storage.run("owner", () => connect(server.start, { onElicitForm }));
    t.after(() => client.close());
    await client.listTools();
    storage.run("ada", () => call(client, "job", { tag: "ada" }).catch(() => {}));
    storage.run("bob", () => call(client, "slow", { tag: "bob" }).catch(() => {}));
    await until(() => server.count("tasks/get"));
    for (const [index, taskId] of ["t1", "nobody's"].entries()) {
      const params = { ...FORM.params, _meta: { "io.modelcontextprotocol/related-task": { taskId } } };
      server.seen("tasks/get")[0].event({ id: taskId, method: FORM.method, params });
      await until(() => asked.length > index);
    }
    assert.deepEqual(asked, [
      ["ada", "ada"],
      ["owner", undefined],
    ]);
  });

  test("but a question on a shared channel that may be anyone's runs in connect()'s", async (t) => {
    const server = pipe("legacy", { "tools/call"() {} });
    const asked = [];
    const onElicitForm = (_, { call }) => asked.push([user(), call]) && FILLED;
    const client = await storage.run("owner", () => connect(server.start, { onElicitForm }));
    t.after(() => client.close());
    for (const [index, name] of ["ada", "bob"].entries()) {
      storage.run(name, () => call(client, name, { tag: name }).catch(() => {}));
      await until(() => server.count("tools/call") > index);
      storage.run("pipe", () => server.seen("tools/call")[index].event({ id: name, ...FORM }));
      await until(() => asked.length > index);
    }
    assert.deepEqual(asked, [
      ["ada", "ada"],
      ["owner", undefined],
    ]);
  });
});

theme("the cache keeps users apart", () => {
  const cached = (cacheScope) => ({
    on: {
      async "resources/read"(x) {
        const text = x.headers["x-fetch"] ?? x.headers["x-headers"] ?? x.headers.authorization.slice(7);
        await sleep(x.id % 4);
        x.reply({ contents: [{ uri: x.params.uri, text }], ttlMs: 60_000, cacheScope });
      },
    },
  });
  const whose = async (client, options) =>
    (await client.readResource({ uri: "mock://me" }, options)).contents[0].text;

  for (const [option, value] of Object.entries(IDENTIFIED)) {
    scenario(`behind ${option}`, ["modern"], cached("private"), async ({ open }) => {
      const client = await open({ [option]: value });
      const twice = async () => [await whose(client), await whose(client)];
      const expected = USERS.map((name) => [name, name]);
      for (const [index, name] of USERS.entries())
        assert.deepEqual(await storage.run(name, twice), expected[index]);
      assert.deepEqual(await everyone(twice), expected);
    });
  }

  scenario("but shares a public result", ["modern"], cached("public"), async ({ server, open }) => {
    const client = await open({ fetch: IDENTIFIED.fetch });
    for (const name of USERS) await storage.run(name, whose, client);
    assert.equal(server.count("resources/read"), 1);
  });

  scenario("and is not for a call with headers", ["modern"], cached("public"), async ({ server, open }) => {
    const client = await open({ headers: { "x-headers": "all" } });
    const own = { headers: { "x-headers": "ada" } };
    const texts = [
      await whose(client, own),
      await whose(client),
      await whose(client, own),
      await whose(client),
    ];
    assert.deepEqual(texts, ["ada", "all", "ada", "all"]);
    assert.equal(server.count("resources/read"), 3);
    assert.equal(textOf(await call(client, "echo")), "echo");
  });
});
