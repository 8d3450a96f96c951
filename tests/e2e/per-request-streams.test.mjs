// The official client's HTTP transport, which says `hasPerRequestStream`, gets what a URL does.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { announceUntilHeard, call, collect, failure, until } from "./support/helpers.mjs";
import { connected, openStreams, serving } from "./support/session.mjs";

async function start(t, settings) {
  const server = await serving(t, serveHttp(settings));
  const client = await connected(t, new StreamableHTTPClientTransport(new URL(server.url)));
  return { server, client, warnings: collect(client, "warning") };
}

for (const revision of ERAS) {
  for (const replies of ["sse", "json"]) {
    describe(`${revision}, ${replies}`, () => {
      it("sends a call's own headers, and those that mirror its arguments", async (t) => {
        const { server, client } = await start(t, { revision, replies });
        const values = { region: "Zürich", shard: 7 };
        assert.deepEqual(await call(client, "route", values, { headers: { "x-user": "ada" } }), values);
        const { headers } = server.requests.findLast(({ message }) => message?.method === "tools/call");
        assert.deepEqual(
          [headers["x-user"], headers["mcp-param-shard"]],
          ["ada", revision === MODERN ? "7" : undefined],
        );
      });

      it("cancels in the way of its era", async (t) => {
        const { server, client, warnings } = await start(t, { revision, replies });
        const abort = new AbortController();
        const hanging = call(client, "hang", { key: "k" }, { signal: abort.signal });
        const history = () => call(client, "history", { key: "k" });
        await until(async () => (await history()).length === 1);
        abort.abort();
        await assert.rejects(hanging, { name: "AbortError" });
        await until(async () => (await history()).includes("cancelled"));
        assert.equal(server.messages("notifications/cancelled").length, revision === MODERN ? 0 : 1);
        assert.deepEqual(warnings.map(String), []);
      });

      it("fails a call whose reply is cut, without waiting for its timeout", async (t) => {
        const { server, client } = await start(t, { revision, replies });
        const hanging = call(client, "hang", { key: "k" }, { timeout: 15_000 });
        await until(async () => (await call(client, "history", { key: "k" })).length === 1);
        server.dropConnections();
        await failure(hanging, "network", /outcome is unknown/);
      });
    });
  }

  it(`${revision}: gives a tool's error with its code`, async (t) => {
    const { client } = await start(t, { revision });
    assert.equal((await failure(call(client, "fail", { code: -32602, message: "No" }), "rpc")).code, -32602);
  });
}

it("closes a stream that is no longer wanted, and reopens one that was cut", async (t) => {
  const { server, client } = await start(t, { revision: MODERN });
  const updates = collect(client, "resourceUpdated");
  const announcement = { event: "resourceUpdated", uri: "paint://a" };
  await client.subscribeResource({ uri: "paint://a" });
  server.dropConnections();
  await until(() => server.messages("subscriptions/listen").length === 2);
  await announceUntilHeard(client, updates, announcement);
  await client.unsubscribeResource({ uri: "paint://a" });
  await until(() => openStreams(server).length === 0);
});

it("lets the transport resume a reply", async (t) => {
  const { client } = await start(t, { revision: LAST_LEGACY, resumable: true });
  assert.equal(await call(client, "cut-stream"), "after the cut");
});
