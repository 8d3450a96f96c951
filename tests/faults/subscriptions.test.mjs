// Notification streams: what they are asked for, whose notifications they bring, and what many subscriptions cost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { pipe } from "./mock/pipe.mjs";
import { fails, heard, STREAMABLE, scenario, theme, until, works } from "./scenario.mjs";

const SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";
const emit = (x, method, params, id = x.id) =>
  x.event({ method: `notifications/${method}`, params: { ...params, _meta: { [SUBSCRIPTION_ID]: id } } });
const acknowledge = (x, notifications = x.params.notifications) =>
  emit(x, "subscriptions/acknowledged", { notifications });

async function piped(t, era, on) {
  const server = pipe(era, on);
  const client = await connect(server.start);
  t.after(() => client.close());
  return { server, client };
}

theme("subscriptions", () => {
  test("a notification of a replaced or unknown subscription is dropped", async (t) => {
    const { server, client } = await piped(t, "modern", { "subscriptions/listen": (x) => acknowledge(x) });
    const updates = heard(client, "resourceUpdated");
    await client.subscribeResource({ uri: "mock://a" });
    await client.subscribeResource({ uri: "mock://b" });
    const [old, current] = server.seen("subscriptions/listen");
    emit(old, "resources/updated", { uri: "mock://a" });
    emit(current, "resources/updated", { uri: "mock://a" }, 9999);
    emit(current, "resources/updated", { uri: "mock://b" }, `${current.id}`);
    await works(client);
    assert.deepEqual(updates, [{ uri: "mock://b" }]);
    await until(() => server.seen("notifications/cancelled").some((x) => x.params.requestId === old.id));
  });

  const choosy = {
    on: {
      "subscriptions/listen"(x) {
        const resourceSubscriptions = x.params.notifications.resourceSubscriptions.filter(
          (uri) => uri !== "mock://no",
        );
        acknowledge(x.startStream(), resourceSubscriptions.length ? { resourceSubscriptions } : {});
      },
    },
  };
  scenario(
    "a URI that the acknowledgement leaves out is refused, alone",
    ["modern"],
    choosy,
    async ({ server, open }) => {
      const client = await open();
      const updates = heard(client, "resourceUpdated");
      const refused = () =>
        fails(client.subscribeResource({ uri: "mock://no" }), "unsupported", /mock:\/\/no/);
      await refused();
      await Promise.all([refused(), client.subscribeResource({ uri: "mock://yes" })]);
      await until(() => server.announceResource("mock://yes") && updates.length);
    },
  );

  let serial = 0;
  const polled = {
    on: { GET: (x) => x.startStream().write(`retry: 10\nid: e${++serial}\ndata:\n\n`).end() },
  };
  scenario(
    "a GET stream that is polled resumes, and tells of no change",
    ["legacy"],
    polled,
    async ({ server, open, warnings }) => {
      const client = await open();
      const changes = heard(client, "toolsChanged");
      await until(() => server.count("GET") >= 4);
      const resumedFrom = server.seen("GET").map((x) => x.headers["last-event-id"]);
      assert.deepEqual(resumedFrom.slice(0, 4), [undefined, "e1", "e2", "e3"]);
      assert.deepEqual([changes, warnings, client.status], [[], [], "connected"]);
    },
  );
});

scenario(
  "many subscriptions over HTTP all deliver, also after a restart",
  STREAMABLE,
  {},
  async ({ server, open }) => {
    const client = await open();
    const updates = heard(client, "resourceUpdated");
    const uris = Array.from({ length: 300 }, (_, index) => `mock://${index}`);
    await Promise.all(uris.map((uri) => client.subscribeResource({ uri })));
    async function assertAllDeliver() {
      updates.length = 0;
      for (const uri of uris) await until(() => server.announceResource(uri));
      await until(() => new Set(updates.map(({ uri }) => uri)).size === uris.length);
    }
    await assertAllDeliver();
    const streams = server.log.filter((x) => x.open);
    server.restart();
    await until(() => streams.every((x) => !x.open));
    await assertAllDeliver();
    await Promise.all(uris.map((uri) => client.unsubscribeResource({ uri })));
    await until(() => !uris.some(server.announceResource));
  },
);

/** A server on a pipe that counts the bytes it gets, and can announce every resource that is subscribed to. */
function counting(era) {
  const counter = { bytes: 0, streams: new Map() };
  const count = (handler) => (x) => {
    counter.bytes += JSON.stringify(x.message).length;
    handler(x);
  };
  const on = {
    "subscriptions/listen": count((x) => counter.streams.set(x.id, x) && acknowledge(x)),
    "resources/subscribe": count((x) => counter.streams.set(x.id, x) && x.reply({})),
    "notifications/cancelled": count((x) => counter.streams.delete(x.params.requestId)),
  };
  const urisOf = ({ params }) => params.notifications?.resourceSubscriptions ?? [params.uri];
  return Object.assign(counter, {
    on,
    subscribed: () => new Set([...counter.streams.values()].flatMap(urisOf)).size,
    announce() {
      for (const x of counter.streams.values())
        for (const uri of urisOf(x)) emit(x, "resources/updated", { uri }, era === "modern" ? x.id : null);
    },
  });
}

const PACES = {
  "one after another": async (uris, subscribe) => {
    for (const uri of uris) await subscribe(uri);
  },
  "all at once": (uris, subscribe) => Promise.all(uris.map(subscribe)),
};

for (const era of ["modern", "legacy"]) {
  for (const [pace, run] of Object.entries(PACES)) {
    test(`5,000 subscriptions made ${pace} send bytes in proportion, and outlast a restart (${era})`, async (t) => {
      async function subscribed(count) {
        const counter = counting(era);
        const { client } = await piped(t, era, counter.on);
        const uris = Array.from({ length: count }, (_, index) => `mock://${10_000 + index}`);
        await run(uris, (uri) => client.subscribeResource({ uri }));
        return { client, counter };
      }
      const few = await subscribed(500);
      const { client, counter } = await subscribed(5000);
      assert.ok(counter.bytes < 12 * few.counter.bytes, `${few.counter.bytes} and ${counter.bytes} bytes`);

      const updates = heard(client, "resourceUpdated");
      async function assertAllDeliverOnce() {
        updates.length = 0;
        counter.announce();
        await works(client);
        assert.deepEqual([updates.length, new Set(updates.map(({ uri }) => uri)).size], [5000, 5000]);
      }
      await assertAllDeliverOnce();
      const [stream] = counter.streams.values();
      counter.streams.clear();
      stream.cut();
      await until(() => counter.subscribed() === 5000);
      await assertAllDeliverOnce();
    });
  }
}
