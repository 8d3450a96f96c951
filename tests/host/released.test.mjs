// What release 0.2.0 stored, as it wrote it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { releasedServer, URL_OF_RELEASED } from "./released-server.mjs";
import { hostOf, statusOf } from "./support.mjs";

const stored = JSON.parse(readFileSync(new URL("fixtures/stores-0.2.0.json", import.meta.url)));

for (const [revision, { snapshot, ...records }] of Object.entries(stored)) {
  test(`a snapshot of format 1 spares the handshake, in ${revision}`, async () => {
    const { fetch, heard } = releasedServer(revision);
    const client = await connect(URL_OF_RELEASED, { fetch, resume: snapshot });
    await client.callTool({ name: "t0" });
    await client.close();
    assert.deepEqual(heard[0], { method: "tools/call", session: snapshot.sessionId });
  });

  test(`a cache and approvals of format 1 go whole to the first user, in ${revision}`, async (t) => {
    const [cache, approvals] = [records.cache, records.approvals].map(
      (rows) => new Map(Object.entries(rows)),
    );
    async function open(user) {
      const { fetch, heard } = releasedServer(revision);
      const servers = { s: { url: URL_OF_RELEASED, headers: { "x-key": "k" }, lazy: true } };
      const { host, asked } = await hostOf(t, servers, { user, cache, approvals, clientOptions: { fetch } });
      const status = statusOf(host);
      for (const { tool } of host.catalogue()) await host.callTool({ server: "s", name: tool.name });
      await host.close();
      const calls = heard.filter(({ method }) => method === "tools/call").length;
      return {
        status,
        isResumed: !/initialize|discover/.test(heard[0].method),
        calls,
        questions: asked.length,
      };
    }
    const returning = { status: "idle", isResumed: true, calls: 34, questions: 0 };
    assert.deepEqual(await open("ann"), returning);
    assert.deepEqual(await open("bob"), {
      status: "connected",
      isResumed: false,
      calls: 34,
      questions: 34,
    });
    assert.deepEqual(await open("ann"), returning);
    for (const record of [...cache.values(), ...approvals.values()])
      assert.equal(JSON.parse(record).version, 2);
  });
}
