// Cancellation, timeouts and closing.
import { assert } from "chai";
import { call, collect, failure, rejection, samplingRequest, until } from "../support/helpers.mjs";

const reaches = (client, key, event) =>
  until(async () => (await call(client, "history", { key })).includes(event));

export default {
  async "cancels a call on the server, rejecting with the signal's reason"({ client }) {
    const controller = new AbortController();
    const outcome = rejection(call(client, "hang", { key: "abort" }, { signal: controller.signal }));
    await reaches(client, "abort", "started");
    const reason = { because: "the user left" };
    controller.abort(reason);
    assert.strictEqual(await outcome, reason);
    await reaches(client, "abort", "cancelled");
  },

  async "sends nothing for a signal that is already aborted"({ client }) {
    const signal = AbortSignal.abort("too late");
    assert.equal(await rejection(call(client, "hang", { key: "early" }, { signal })), "too late");
    assert.isEmpty(await call(client, "history", { key: "early" }));
  },

  async "times out a silent call, and goes on"({ client }) {
    await failure(call(client, "hang", { key: "timeout" }, { timeout: 100 }), "timeout", /timeout/);
    await client.ping();
  },

  async "rejects pending calls and aborts callbacks on close(), and stays closed"({ open }) {
    let signal;
    const client = await open({
      onSampling(_, context) {
        signal = context.signal;
        return new Promise(() => {});
      },
    });
    const statuses = collect(client, "status");
    const hanging = failure(call(client, "hang", { key: "close" }), "closed");
    const asking = failure(call(client, "ask", { rounds: [[samplingRequest()]] }), "closed");
    await until(() => signal);
    await Promise.all([client[Symbol.asyncDispose](), client.close(), hanging, asking]);
    assert.deepEqual([client.status, statuses, signal.aborted], ["closed", ["closed"], true]);
    await failure(client.listTools(), "closed");
    await client.close();
  },
};
