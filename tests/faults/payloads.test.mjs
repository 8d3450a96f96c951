// Messages that are sloppy, newer than the client, or partly broken.
import assert from "node:assert/strict";
import { echoResult, otherTools, textResult, tool } from "./mock/features.mjs";
import { asking, FILLED, FORM } from "./mock/requests.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  heard,
  namesOf,
  READS,
  STREAMABLE,
  scenario,
  textOf,
  theme,
  until,
  works,
} from "./scenario.mjs";

const LOG = { jsonrpc: "2.0", method: "notifications/message", params: { level: "error", data: "hi" } };

const SLOPPY = {
  "an id turned into a string": (message) => ({ ...message, id: String(message.id) }),
  "no jsonrpc field": ({ jsonrpc, ...message }) => message,
  "null for every absent field": (message) => ({ method: null, params: null, error: null, ...message }),
  "an unknown field": (message) => ({ ...message, trace: "abc" }),
  "a batch of one": (message) => [message],
  "a batch with a notification first": (message) => [LOG, message],
  "a batch with rubbish in it": (message) => [null, 7, message, "x"],
};

/** Rewrites every JSON answer of the server, from the first to the last. */
const dialect = (rewrite) => ({
  intercept(x, proceed) {
    let json = x.json.bind(x);
    const rewritten = (message, status) => json(rewrite(message), status);
    Object.defineProperty(x, "json", { get: () => rewritten, set: (replaced) => (json = replaced) });
    return proceed(x);
  },
});

const returning = (result, fields) => ({
  tools: [tool("odd", fields), tool("echo")],
  ...otherTools((x) => x.reply(result)),
});

theme("sloppy JSON-RPC", () => {
  for (const [name, rewrite] of Object.entries(SLOPPY)) {
    scenario(`${name} is read as meant`, EVERY_WIRE, dialect(rewrite), async ({ open }) => {
      const client = await open();
      await works(client);
      assert.equal((await fails(client.request({ method: "vendor/new" }), "rpc")).code, -32601);
    });
  }

  const error = { code: -32602, message: "Bad city", data: { field: "city" } };
  const ERRORS = {
    "beside a null result": (x) => x.json({ id: x.id, result: null, error }),
    "with a null id": (x) => x.json({ id: null, error }),
    "with no id, under a 400": (x) => x.json({ error }, 400),
    "with a null id, on a stream": (x) => x.startStream().event({ id: null, error }).end(),
    "under a 500": (x) => x.json({ id: x.id, error }, 500),
  };
  for (const [name, answer] of Object.entries(ERRORS)) {
    scenario(`an error ${name} keeps its code and data`, STREAMABLE, otherTools(answer), async ({ open }) => {
      const { code, data } = await fails(call(await open(), "odd"), "rpc|http", /Bad city/);
      assert.deepEqual({ code, data }, { code: error.code, data: error.data });
    });
  }

  for (const odd of ["Bad city", { message: "Bad city" }, { code: "E_CITY", message: "Bad city" }]) {
    scenario(
      `the error ${JSON.stringify(odd)} keeps its words`,
      EVERY_WIRE,
      otherTools((x) => x.json({ jsonrpc: "2.0", id: x.id, error: odd })),
      async ({ open }) => fails(call(await open(), "odd"), "rpc", /Bad city/),
    );
  }

  const nulls = { isError: null, structuredContent: null, _meta: null, resultType: null, task: null };
  const nullFields = {
    title: null,
    description: null,
    outputSchema: null,
    annotations: null,
    execution: null,
    _meta: null,
  };
  scenario(
    "null fields in a tool and a result are absent",
    EVERY_WIRE,
    returning({ ...textResult("done"), ...nulls }, nullFields),
    async ({ open, warnings }) => {
      const client = await open();
      assert.deepEqual(namesOf((await client.listTools()).tools), ["odd", "echo"]);
      assert.equal(textOf(await call(client, "odd")), "done");
      assert.deepEqual(warnings, []);
    },
  );

  for (const content of [undefined, null]) {
    scenario(
      `content: ${content} is empty`,
      EVERY_WIRE,
      returning({ content, structuredContent: { a: 1 } }),
      async ({ open }) => {
        assert.deepEqual((await call(await open(), "odd")).content, []);
      },
    );
  }

  scenario(
    "a null list is empty",
    EVERY_WIRE,
    { on: { "tools/list": (x) => x.reply({ tools: null }) } },
    async ({ open }) => {
      assert.deepEqual((await (await open()).listTools()).tools, []);
    },
  );

  scenario(
    "a null result is an empty one",
    ["legacy", "sse"],
    { on: { ping: (x) => x.reply(null) } },
    async ({ open }) => (await open()).ping(),
  );

  const nullMode = { ...FORM, params: { ...FORM.params, mode: null, _meta: null } };
  scenario("a form with a null mode is a form", EVERY_WIRE, asking(nullMode), async ({ open }) => {
    assert.equal(textOf(await call(await open({ onElicitForm: () => FILLED }), "ask")), "answered");
  });

  function oddProgress(x) {
    const params = { progressToken: String(x.params._meta.progressToken), progress: 1, total: null };
    x.startStream().event({ id: null, method: "notifications/progress", params }).finish(echoResult(x));
  }
  scenario(
    "progress with a null id and a token turned into a string is heard",
    EVERY_WIRE,
    otherTools(oddProgress),
    async ({ open, server }) => {
      const steps = [];
      await call(await open(), "odd", { onProgress: ({ progress }) => steps.push(progress) });
      assert.deepEqual([steps, server.count("response")], [[1], 0]);
    },
  );

  const twice = (x) =>
    x
      .startStream()
      .event(x.envelope(textResult("first")))
      .finish(textResult("second"));
  scenario("a second response is ignored", EVERY_WIRE, otherTools(twice), async ({ open }) => {
    const client = await open();
    assert.equal(textOf(await call(client, "odd")), "first");
    await works(client);
  });

  const sameId = (x) => x.startStream().event({ id: x.id, method: "ping" }).finish(echoResult(x));
  scenario(
    "a server's request may have the id of the client's",
    ["legacy", "sse"],
    otherTools(sameId),
    async ({ open, server }) => {
      assert.equal(textOf(await call(await open(), "odd")), "odd");
      await until(() => server.count("response"));
    },
  );
});

theme("what is newer than the client", () => {
  const future = JSON.parse('{"vendor":{"a":[1,null]},"_meta":{"x/y":1},"__proto__":{"polluted":true}}');
  const content = [
    { type: "hologram", frames: [1] },
    { type: "text", text: "\ud800 \u0000", ...future },
  ];
  scenario(
    "passes through a tool and its result",
    EVERY_WIRE,
    returning({ content, ...future }, future),
    async ({ open }) => {
      const client = await open();
      assert.deepEqual((await client.listTools()).tools[0], tool("odd", future));
      const { resultType, ...result } = await call(client, "odd");
      assert.deepEqual(result, { content, ...future });
      assert.equal({}.polluted, undefined);
    },
  );

  for (const [method, read] of Object.entries(READS)) {
    const extended = (x, server) =>
      server.serve(Object.assign(x, { reply: (result) => x.json(x.envelope({ ...result, ...future })) }));
    scenario(`passes through ${method}`, STREAMABLE, { on: { [method]: extended } }, async ({ open }) => {
      const { vendor, _meta, polluted } = await read(await open());
      assert.deepEqual([vendor, _meta, polluted], [future.vendor, future._meta, undefined]);
    });
  }

  const chatty = (x) => x.startStream().event({ method: "notifications/vendor/new" }).finish(echoResult(x));
  scenario("may be a notification", EVERY_WIRE, otherTools(chatty), async ({ open }) => {
    const client = await open();
    const messages = heard(client, "message");
    assert.equal(textOf(await call(client, "odd")), "odd");
    assert.ok(messages.some(({ message }) => message.method === "notifications/vendor/new"));
  });

  scenario(
    "is refused when it is a resultType",
    ["modern"],
    returning({ resultType: "deferred" }),
    async ({ open }) => fails(call(await open(), "odd"), "protocol|unsupported", /deferred/),
  );
});
