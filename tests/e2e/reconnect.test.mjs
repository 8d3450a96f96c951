// A connection that is lost comes back if the client can make another.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { serveHttpSse } from "../servers/http-sse.mjs";
import { ERAS } from "../servers/revisions.mjs";
import { serveWebSocket } from "../servers/websocket.mjs";
import { workshop } from "../servers/workshop.mjs";
import { announceUntilHeard, call, collect, failure, until } from "./support/helpers.mjs";
import { inMemory } from "./support/local-targets.mjs";
import { connected, serving } from "./support/session.mjs";

/** Each gives connect()'s first argument, and a way to lose the connection. */
function viaFactory(revision) {
  const shared = workshop({ revision });
  const made = [];
  const link = {
    made,
    refusals: 0,
    target() {
      if (link.refusals-- > 0) throw new Error("Not yet");
      made.push(inMemory(revision, shared));
      return made.at(-1);
    },
    drop: () => made.at(-1).close(),
  };
  return link;
}

async function viaUrl(t, starting) {
  const { url, dropConnections } = await serving(t, starting);
  return { target: url, drop: dropConnections };
}

const LINKS = [
  ...ERAS.map((revision) => [`a factory, ${revision}`, () => viaFactory(revision)]),
  ...ERAS.filter(() => globalThis.WebSocket).map((revision) => [
    `WebSocket, ${revision}`,
    (t) => viaUrl(t, serveWebSocket({ revision })),
  ]),
  ["HTTP+SSE", (t) => viaUrl(t, serveHttpSse(workshop({ revision: "2024-11-05" })))],
];

for (const [name, link] of LINKS) {
  describe(name, { concurrency: true }, () => {
    it("reconnects, with its subscriptions, listeners, log level and roots", async (t) => {
      const { target, drop } = await link(t);
      const client = await connected(t, target, { roots: [] });
      const [statuses, changes, updates, logs] = ["status", "toolsChanged", "resourceUpdated", "log"].map(
        (event) => collect(client, event),
      );
      await client.subscribeResource({ uri: "paint://amber" });
      await client.setLoggingLevel("error");
      await client.setRoots([{ uri: "file:///later" }]);
      changes.length = 0;
      await drop();
      await until(() => statuses.length === 2 && changes.length);
      assert.deepEqual(statuses, ["reconnecting", "connected"]);
      await announceUntilHeard(client, updates, { event: "resourceUpdated", uri: "paint://amber" });
      await announceUntilHeard(client, changes, { event: "toolsChanged" });
      await call(client, "log", { levels: ["info", "error"] });
      assert.deepEqual(
        logs.map(({ level }) => level),
        ["error"],
      );
      const [{ roots }] = await call(client, "ask", { rounds: [[{ method: "roots/list" }]] });
      assert.deepEqual(roots, [{ uri: "file:///later" }]);
    });

    it("fails a tool call that may have run, and does not send it again", async (t) => {
      const { target, drop } = await link(t);
      const client = await connected(t, target);
      const outcome = call(client, "hang", { key: "card" }).catch((error) => error);
      await until(async () => (await call(client, "history", { key: "card" })).length);
      await drop();
      assert.match((await outcome).message, /unknown|may have/);
      const history = await call(client, "history", { key: "card" });
      assert.equal(history.filter((event) => event === "started").length, 1);
    });

    it("asks again for a read that was cut off", async (t) => {
      const { target, drop } = await link(t);
      const client = await connected(t, target);
      const reading = client.readResource({ uri: "hang://once" });
      await until(async () => (await call(client, "history", { key: "hang://once" })).length);
      await drop();
      assert.equal((await reading).contents[0].text, "The second time");
    });
  });
}

for (const revision of ERAS) {
  it(`${revision}: keeps trying a factory that throws, while calls wait`, async (t) => {
    const link = viaFactory(revision);
    const client = await connected(t, link.target);
    link.refusals = 2;
    await link.drop();
    await until(() => client.status === "reconnecting");
    assert.deepEqual(await call(client, "echo", { waited: true }), { waited: true });
    assert.equal(link.made.length, 2);
  });

  it(`${revision}: close() ends the reconnecting and the calls that wait for it`, async (t) => {
    const link = viaFactory(revision);
    const client = await connected(t, link.target);
    link.refusals = Number.POSITIVE_INFINITY;
    await link.drop();
    await until(() => client.status === "reconnecting");
    await Promise.all([failure(call(client, "echo"), "closed"), client.close()]);
    assert.equal(client.status, "closed");
  });

  it(`${revision}: a lone transport that closes leaves the client closed, with the cause`, async (t) => {
    const transport = inMemory(revision);
    const client = await connected(t, transport);
    const outcome = failure(call(client, "hang", { key: "k" }), "closed", /cable pulled/);
    await client.ping();
    transport.onerror(new Error("cable pulled"));
    await transport.close();
    await outcome;
    assert.equal(client.status, "closed");
  });
}
