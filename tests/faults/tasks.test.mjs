// A task outlives the faults of whatever stands before it. Only the app's abort cancels it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { pipe } from "./mock/pipe.mjs";
import { taskJob } from "./mock/tasks.mjs";
import { call, fails, inTime, STREAMABLE, scenario, sleep, textOf, theme, until } from "./scenario.mjs";

const FAULTS = {
  "HTTP 500": (x) => x.send(500),
  "a gateway's page": (x) => x.send(502, { "content-type": "text/html" }, "<h1>Bad gateway</h1>"),
  "a maintenance page under 200": (x) => x.send(200, { "content-type": "text/html" }, "<h1>Back soon</h1>"),
  "HTTP 429": (x) => x.send(429),
  "an internal error": (x) => x.fail(-32603, "The store is down"),
  "a cut connection": (x) => x.cut(),
};

/** A scenario in each era, whose body also gets the `job`. */
function withJob(name, body, eras = STREAMABLE) {
  for (const era of eras) {
    const job = taskJob(era);
    scenario(name, [era], job, (kit) => body({ ...kit, job }));
  }
}

theme("tasks", () => {
  for (const [name, fault] of Object.entries(FAULTS)) {
    withJob(`survives polls that meet ${name}`, async ({ server, open, job }) => {
      const poll = job.on["tasks/get"];
      job.on["tasks/get"] = (x) => (server.count("tasks/get") <= 5 ? fault(x) : job.finish() && poll(x));
      assert.equal(textOf(await call(await open(), "job")), "done");
      assert.equal(server.count("tasks/cancel"), 0);
    });
  }

  withJob("is left to be resumed when polls fail for the whole timeout", async ({ server, open, job }) => {
    const poll = job.on["tasks/get"];
    job.on["tasks/get"] = (x) => x.send(500);
    const client = await open();
    await fails(call(client, "job", { timeout: 1500 }), "http|timeout", /task t1 was left running/);
    job.on["tasks/get"] = poll;
    job.finish();
    assert.equal(textOf(await client.resumeTask({ taskId: "t1" })), "done");
    assert.equal(server.count("tasks/cancel"), 0);
  });

  withJob("is not cancelled by a poll that times out, or by close()", async ({ server, open, job }) => {
    job.on["tasks/get"] = () => {};
    const client = await open();
    await fails(call(client, "job", { timeout: 1500 }), "timeout", /left running/);
    const polls = server.count("tasks/get");
    const closed = fails(call(client, "job"), "closed");
    await until(() => server.count("tasks/get") > polls);
    await Promise.all([client.close(), closed]);
    assert.equal(server.count("tasks/cancel"), 0);
  });

  withJob("is cancelled once by an abort, with its call's headers", async ({ server, open }) => {
    const abort = new AbortController();
    const pending = call(await open(), "job", { signal: abort.signal, headers: { "x-user": "ada" } });
    await until(() => server.count("tasks/get") > 1);
    abort.abort("enough");
    await assert.rejects(pending, (reason) => reason === "enough");
    await until(() => server.count("tasks/cancel") === 1);
    const users = server.log.filter((x) => x.kind.startsWith("tasks/")).map((x) => x.headers["x-user"]);
    assert.deepEqual([...new Set(users)], ["ada"]);
  });

  withJob("is cancelled by an abort from within onTask", async ({ server, open }) => {
    const abort = new AbortController();
    const options = { signal: abort.signal, onTask: () => abort.abort() };
    await assert.rejects(call(await open(), "job", options), { name: "AbortError" });
    await until(() => server.count("tasks/cancel") === 1);
  });

  withJob(
    "reports the progress that comes on the GET stream",
    async ({ server, open, job }) => {
      const steps = [];
      const pending = call(await open(), "job", { onProgress: ({ progress }) => steps.push(progress) });
      await until(() => server.openStreams() === 1);
      const { progressToken } = server.seen("tools/call").at(-1).params._meta;
      server.notify({ method: "notifications/progress", params: { progressToken, progress: 42 } });
      await until(() => steps.includes(42));
      job.finish();
      await pending;
      await until(() => server.openStreams() === 0);
    },
    ["legacy"],
  );

  async function abortBeforeId(client, server, job) {
    await client.listTools();
    job.on["tools/call"] = () => {};
    const abort = new AbortController();
    const pending = call(client, "job", { signal: abort.signal });
    await until(() => server.count("tools/call") === 1);
    abort.abort();
    await assert.rejects(inTime(pending), { name: "AbortError" });
    await sleep(50);
    job.create(server.seen("tools/call")[0]);
    await until(() => server.count("tasks/cancel") === 1);
    assert.equal(server.count("tasks/get"), 0);
  }

  const EARLY = "is cancelled when its id comes after the abort";
  withJob(EARLY, async ({ server, open, job }) => abortBeforeId(await open(), server, job), ["legacy"]);
  for (const era of STREAMABLE) {
    test(`${EARLY} (${era}, on a pipe)`, async (t) => {
      const job = taskJob(era);
      const server = pipe(era, job.on);
      const client = await connect(server.start);
      t.after(() => client.close());
      await abortBeforeId(client, server, job);
    });
  }
});
