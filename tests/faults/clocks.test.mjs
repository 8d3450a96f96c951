// Only the app's own limits end a wait. These tests change the process's timers and its fetch, so they take turns.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { connect } from "mcp-wasm-client";
import { otherTools, textResult, unlessEcho } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { LINK } from "./mock/requests.mjs";
import { call, fails, STREAMABLE, scenario, sleep, textOf, works } from "./scenario.mjs";

const MINUTE = 60_000;

/** A client on a pipe, and `pass(ms)`, which lets fake time go by in steps that the client can follow. */
async function withFakeTimers(t, era, on, options) {
  const server = pipe(era, on);
  const client = await connect(server.start, options);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.after(() => {
    t.mock.timers.reset();
    return client.close();
  });
  async function pass(ms, stepMs = 1000) {
    for (let passed = 0; passed < ms; passed += stepMs) {
      await nextTurn();
      t.mock.timers.tick(stepMs);
    }
    await nextTurn();
  }
  return { server, client, pass };
}

/** An object whose `value` is set when the promise settles: the text, or the error's kind. */
function outcomeOf(promise) {
  const outcome = {};
  promise.then(textOf, (error) => error.kind).then((value) => (outcome.value = value));
  return outcome;
}

const HANGING = { "tools/call": unlessEcho(() => {}) };

for (const era of STREAMABLE) {
  test(`a timeout follows fake timers (${era})`, async (t) => {
    const { client, pass } = await withFakeTimers(t, era, HANGING);
    const outcome = outcomeOf(call(client, "hang"));
    await pass(MINUTE - 1, MINUTE - 1);
    assert.equal(outcome.value, undefined);
    await pass(1, 1);
    assert.equal(outcome.value, "timeout");
  });

  test(`progress holds off a timeout under fake timers (${era})`, async (t) => {
    const { server, client, pass } = await withFakeTimers(t, era, HANGING);
    const outcome = outcomeOf(call(client, "hang"));
    for (let progress = 0; progress < 5; progress++) {
      await pass(MINUTE / 2);
      const [x] = server.seen("tools/call");
      x.event({
        method: "notifications/progress",
        params: { progressToken: x.params._meta.progressToken, progress },
      });
    }
    assert.equal(outcome.value, undefined);
    await pass(2 * MINUTE);
    assert.equal(outcome.value, "timeout");
  });

  test(`timeouts work again once fake timers have gone (${era})`, async (t) => {
    const { client, pass } = await withFakeTimers(t, era, HANGING);
    outcomeOf(call(client, "hang", { timeout: 10 }));
    await pass(1, 1);
    await works(client);
    t.mock.timers.reset();
    await fails(call(client, "hang", { timeout: 50 }), "timeout");
  });
}

/** The ways to send a user to a link. Each gives a `tools/call` handler, and finishes once `user.isBack`. */
const LINKS = {
  "asking again for the same link": [
    "modern",
    (user) => (x) =>
      x.reply(
        user.isBack ? textResult("done") : { resultType: "input_required", inputRequests: { link: LINK } },
      ),
  ],
  "asking for time": [
    "modern",
    (user) => (x) => {
      const inputRequests = x.params.requestState ? undefined : { link: LINK };
      x.reply(
        user.isBack ? textResult("done") : { resultType: "input_required", inputRequests, requestState: "s" },
      );
    },
  ],
  "a request, and then silence": [
    "legacy",
    (user) => (x) => {
      x.event({ id: "link", ...LINK });
      user.onBack = () => x.reply(textResult("done"));
    },
  ],
  "error -32042": [
    "legacy",
    (user) => (x) => {
      const error = { code: -32042, message: "Sign in", data: { elicitations: [LINK.params] } };
      return user.isBack ? x.reply(textResult("done")) : x.event({ id: x.id, error });
    },
  ],
};

for (const [name, [era, makeHandler]] of Object.entries(LINKS)) {
  async function visit(t, limits) {
    const user = { shown: 0 };
    const onElicitUrl = () => ({ action: user.shown++ ? "decline" : "accept" });
    const { client, pass } = await withFakeTimers(
      t,
      era,
      { "tools/call": makeHandler(user) },
      { onElicitUrl, limits },
    );
    return { user, pass, outcome: outcomeOf(call(client, "locked")) };
  }

  test(`a call waits for a user who spends twenty minutes at a link: ${name}`, async (t) => {
    const { user, pass, outcome } = await visit(t);
    await pass(20 * MINUTE, 2000);
    assert.deepEqual([outcome.value, user.shown], [undefined, 1]);
    user.isBack = true;
    user.onBack?.();
    await pass(10_000);
    assert.equal(outcome.value, "done");
  });

  test(`limits.maxUrlWaitMs ends that wait: ${name}`, async (t) => {
    const { pass, outcome } = await visit(t, { maxUrlWaitMs: 2 * MINUTE });
    await pass(1.5 * MINUTE);
    assert.equal(outcome.value, undefined);
    await pass(3 * MINUTE);
    assert.match(`${outcome.value}`, /limit|timeout|rpc/);
  });
}

test("a process that was blocked reads the reply that is waiting", async (t) => {
  const source = `
    const { parentPort } = require("node:worker_threads");
    import(${JSON.stringify(import.meta.resolve("./mock/modern.mjs"))}).then(async ({ modern }) => {
      const answerLate = (x, server) => {
        parentPort.postMessage("called");
        setTimeout(() => server.serve(x), 100);
      };
      parentPort.postMessage((await modern({ on: { "tools/call": answerLate } })).url);
    });`;
  const worker = new Worker(source, { eval: true });
  t.after(() => worker.terminate());
  const nextMessage = () => new Promise((resolve) => worker.once("message", resolve));
  const client = await connect(await nextMessage());
  t.after(() => client.close());
  const pending = call(client, "echo", { timeout: 1000 });
  await nextMessage();
  await nextTurn();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
  assert.equal(textOf(await pending), "echo");
});

const dawdling = otherTools(async (x) => {
  if (x.params.name === "body") x.startStream();
  await sleep(2000);
  return x.params.name === "body" ? x.finish(textResult("late")) : x.reply(textResult("late"));
});
scenario(
  "a call outlasts the idle limits of Node's fetch",
  ["modern"],
  dawdling,
  async ({ server, open }) => {
    const client = await open();
    const wrapped = await open({ fetch: (url, init) => fetch(url, init) });
    const copying = await open({ fetch: async (url, init) => fetch(url, { ...(await init) }) });
    const rebuilding = await open({ fetch: (url, init) => fetch(new Request(url, init)) });
    const elsewhere = await open({ fetch: (url, init) => fetch(`${url}?elsewhere`, init) });
    const key = Symbol.for("undici.globalDispatcher.1");
    const usual = globalThis[key];
    // Five minutes, scaled down.
    globalThis[key] = new usual.constructor({ headersTimeout: 100, bodyTimeout: 100 });
    try {
      const ownDispatcher = new usual.constructor({ headersTimeout: 100, bodyTimeout: 100 });
      let dispatches = 0;
      const dispatcher = ownDispatcher.compose(
        (next) =>
          (...args) =>
            ++dispatches && next(...args),
      );
      const proxied = await open({ fetch: (url, init) => fetch(url, { dispatcher, ...init }) });
      const late = (name) => [client, wrapped, copying, rebuilding, proxied].map((each) => call(each, name));
      const cut = ["headers", "body"].map((name) =>
        fails(call(elsewhere, name), "network", /Node's idle limit/),
      );
      const results = await Promise.all([...late("headers"), ...late("body")]);
      assert.deepEqual(results.map(textOf), Array(10).fill("late"));
      assert.equal(dispatches, 3);
      await Promise.all(cut);
      const body = JSON.stringify(server.seen("tools/call").find((x) => x.params.name === "headers").message);
      const headers = {
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "headers",
      };
      const beside = [client, wrapped].map((each) => call(each, "headers"));
      await assert.rejects(
        fetch(server.url, { method: "POST", headers, body }),
        "the scaled limit applies to others",
      );
      await Promise.all(beside);
    } finally {
      globalThis[key] = usual;
    }
  },
);
