// Progress, logs, changes and subscriptions.
import { assert } from "chai";
import { announceUntilHeard, call, until } from "../support/helpers.mjs";
import { streamed } from "../support/needs.mjs";

export default {
  ...streamed({
    async "reports progress in order, to the call that it belongs to"({ client }) {
      const count = async (total) => {
        const steps = [];
        await call(client, "count", { total }, { onProgress: (step) => steps.push(step) });
        return steps.map(({ progress, total, message }) => `${progress}/${total} ${message}`);
      };
      assert.deepEqual(await Promise.all([count(3), count(1)]), [
        ["1/3 Step 1", "2/3 Step 2", "3/3 Step 3"],
        ["1/1 Step 1"],
      ]);
    },

    async "gives logs at the level that was set"({ client, heard }) {
      const logs = heard("log");
      await client.setLoggingLevel("warning");
      await call(client, "log", { levels: ["info", "warning", "error"] });
      await until(() => logs.length >= 2);
      assert.deepEqual(
        logs.map(({ level, data, logger }) => [level, data.said, logger]),
        [
          ["warning", "warning", "bench"],
          ["error", "error", "bench"],
        ],
      );
    },
  }),

  async "hears that a list has changed"({ client, heard }) {
    for (const event of ["toolsChanged", "promptsChanged", "resourcesChanged"]) {
      await announceUntilHeard(client, heard(event), { event });
    }
  },

  async "hears of a resource from subscribing until unsubscribing, once each time"({ client, heard }) {
    const updates = heard("resourceUpdated");
    const [amber, green] = ["paint://amber", "paint://green"];
    const touch = (uri) => call(client, "announce", { event: "resourceUpdated", uri });
    await Promise.all([client.subscribeResource({ uri: amber }), client.subscribeResource({ uri: green })]);
    await touch(amber);
    await until(() => updates.length > 0);
    await client.unsubscribeResource({ uri: amber });
    await touch(amber);
    await touch(green);
    await until(() => updates.length > 1);
    assert.deepEqual(
      updates.map(({ uri }) => uri),
      [amber, green],
    );
    await client.unsubscribeResource({ uri: green });
  },

  async "shows both directions to a message listener, until it is removed"({ client }) {
    const messages = [];
    const remove = client.on("message", (event) => messages.push(event));
    await call(client, "echo", { mark: 1 });
    remove();
    await call(client, "echo", { mark: 2 });
    const calls = messages.filter(({ message }) => message.method === "tools/call");
    assert.lengthOf(calls, 1);
    assert.deepNestedInclude(calls[0], { direction: "out", "message.params.arguments": { mark: 1 } });
    assert.isTrue(
      messages.some(({ direction, message }) => direction === "in" && message.id === calls[0].message.id),
    );
  },

  async "turns a listener's exception into a warning, and tells the other listeners"({ client, heard }) {
    const remove = client.on("promptsChanged", () => {
      throw new Error("A bug in the app");
    });
    await announceUntilHeard(client, heard("promptsChanged"), { event: "promptsChanged" });
    remove();
    const [warning] = heard("warning").splice(0);
    assert.include(`${warning.message} ${warning.cause}`, "A bug in the app");
  },
};
