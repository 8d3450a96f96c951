// The timeout measures silence from the server.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { ERAS } from "../servers/revisions.mjs";
import { call, failure, pause, SAMPLE, samplingRequest, until } from "./support/helpers.mjs";
import { inMemory } from "./support/local-targets.mjs";
import { connected } from "./support/session.mjs";

const timeout = 1000;

describe("timeout", { concurrency: true }, () => {
  for (const revision of ERAS) {
    it(`${revision}: fails a silent call and cancels it on the server`, async (t) => {
      const client = await connected(t, inMemory(revision), { timeout });
      await failure(call(client, "hang", { key: "k" }), "timeout", /timeout/);
      await until(async () => (await call(client, "history", { key: "k" })).includes("cancelled"));
    });

    it(`${revision}: restarts on progress that nobody listens to`, async (t) => {
      const client = await connected(t, inMemory(revision), { timeout });
      assert.equal(await call(client, "count", { total: 30, everyMs: 50 }), 30);
    });

    it(`${revision}: does not count time in a callback`, async (t) => {
      const onSampling = () => pause(timeout * 1.5).then(() => SAMPLE);
      const client = await connected(t, inMemory(revision), { timeout, onSampling });
      assert.deepEqual(await call(client, "ask", { rounds: [[samplingRequest()]] }), [SAMPLE]);
    });

    it(`${revision}: can be raised for one call, even to Infinity`, async (t) => {
      const client = await connected(t, inMemory(revision), { timeout });
      const slowly = (timeout) => call(client, "count", { total: 1, everyMs: 1500 }, { timeout });
      assert.deepEqual(await Promise.all([slowly(2 ** 32), slowly(Number.POSITIVE_INFINITY)]), [1, 1]);
    });
  }
});
