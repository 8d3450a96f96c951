// Ten times the work costs about ten times the steps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { stepsOf } from "../support/steps.mjs";
import { pipe } from "./mock/pipe.mjs";
import { call, until } from "./scenario.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function abortOneByOne(client, count) {
  const controllers = times(count, () => new AbortController());
  const calls = controllers.map(({ signal }) => call(client, "hang", { signal }).catch(() => {}));
  for (const [index, controller] of controllers.entries()) {
    controller.abort();
    await calls[index];
  }
}

/** Each gets a client whose server exits when the tool `exit` is called, and is never back. */
const WORK = {
  listeners(client, count) {
    for (const stop of times(count, () => client.on("log", () => {}))) stop();
  },
  async "subscriptions, one after another"(client, count) {
    for (const uri of times(count, (index) => `mock://${index}`)) await client.subscribeResource({ uri });
  },
  async "requests from the server while as many calls wait"(client, count, server) {
    for (let index = 0; index < count; index++) call(client, "hang").catch(() => {});
    await until(() => server.count("tools/call") === count);
    for (const [id, x] of server.seen("tools/call").entries()) {
      x.event({ id, method: "roots/list" });
      await client.ping();
    }
    await until(() => server.count("response") === count);
  },
  "aborts of calls that were sent": abortOneByOne,
  async "aborts of calls that wait for a connection"(client, count) {
    await call(client, "exit").catch(() => {});
    await until(() => client.status === "reconnecting");
    await abortOneByOne(client, count);
  },
};

async function costOf(work, count) {
  const server = pipe("legacy", { "tools/call": (x) => x.params.name === "exit" && x.cut() });
  const client = await connect(() => (server.starts ? new Promise(() => {}) : server.start()), { roots: [] });
  const steps = await stepsOf(() => work(client, count, server));
  await client.close();
  return steps;
}

for (const [name, work] of Object.entries(WORK)) {
  test(`the cost of ${name} grows with their number`, async () => {
    const small = await costOf(work, 100);
    const large = await costOf(work, 1000);
    assert.ok(large < 15 * small, `${small} steps, then ${large}`);
  });
}
