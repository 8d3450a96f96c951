// A server without sessions can be replaced between two requests, and nothing but a handshake shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { legacy } from "./mock/legacy.mjs";
import { modern } from "./mock/modern.mjs";
import { heard, theme, until, works } from "./scenario.mjs";

const KINDS = {
  "2026-07-28": [modern, "server/discover", { supportedVersions: ["2026-07-28"] }],
  "2025-11-25": [legacy, "initialize", { protocolVersion: "2025-11-25" }],
};
const OLD = {
  serverInfo: { name: "notes", version: "1" },
  capabilities: { tools: {} },
  instructions: "Old.",
};
const NEW = {
  serverInfo: { name: "notes", version: "2" },
  capabilities: { tools: {}, resources: {} },
  instructions: "New.",
};
const described = ({ serverInfo, capabilities, instructions }) => ({
  serverInfo,
  capabilities,
  instructions,
});

for (const [revision, [start, greeting, hello]] of Object.entries(KINDS)) {
  async function serve(t) {
    const site = { facts: OLD };
    const server = await start({
      intercept(x, proceed) {
        if (x.kind === greeting) return site.facts ? x.reply({ ...hello, ...site.facts }) : x.send(401);
        if (start === modern) return proceed(x);
        x.session = { streams: [] };
        return server.serve(x);
      },
    });
    t.after(() => server.stop());
    async function open(options) {
      const client = await connect(server.url, options);
      t.after(() => client.close());
      return client;
    }
    return Object.assign(site, { server, open });
  }

  theme(`a ${revision} server without sessions`, () => {
    test("is shown from its snapshot at once, and as it is soon after", async (t) => {
      const site = await serve(t);
      const resume = (await site.open()).snapshot();
      site.facts = NEW;
      const from = site.server.log.length;
      const client = await site.open({ resume });
      const changes = heard(client, "serverChanged");
      assert.deepEqual(described(client), OLD);
      await works(client);
      assert.equal(site.server.log[from].kind, "tools/call");
      await until(() => changes.length);
      assert.deepEqual(
        [described(client), described(client.snapshot()), client.status],
        [NEW, NEW, "connected"],
      );
      await works(client);
    });

    for (const [name, facts] of [
      ["is the same", OLD],
      ["wants a sign-in", undefined],
    ]) {
      test(`causes no event and no question if it ${name}`, async (t) => {
        const site = await serve(t);
        const resume = (await site.open()).snapshot();
        site.facts = facts;
        const events = [];
        const note = () => void events.push("heard");
        const on = { serverChanged: note, status: note, warning: note };
        const client = await site.open({ resume, on, auth: { token() {}, onUnauthorized: note } });
        await until(() => site.server.count(greeting) > 1);
        await works(client);
        await works(client);
        assert.deepEqual([events, described(client)], [[], OLD]);
      });
    }

    test("is asked again after a gap in its stream", async (t) => {
      const site = await serve(t);
      const client = await site.open({ on: { toolsChanged() {} } });
      const changes = heard(client, "serverChanged");
      await until(() => site.server.openStreams());
      site.facts = NEW;
      site.server.restart();
      await until(() => changes.length);
      assert.deepEqual(described(client), NEW);
    });
  });
}
