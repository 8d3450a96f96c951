// An error helps whoever has only the error.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { otherTools, tool, unlessEcho } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { call, EVERY_WIRE, fails, STREAMABLE, scenario, theme } from "./scenario.mjs";

function assertStackShows(error, name) {
  assert.ok(error.stack.startsWith(`McpError: ${error.message}\n`), error.stack);
  assert.match(error.stack, new RegExp(`${name} .*errors\\.test\\.mjs`));
  assert.doesNotMatch(error.stack, /wasm-function/);
}

theme("an error", () => {
  const FAULTS = {
    timeout: [() => {}, /The tool report at http.* timed out/],
    rpc: [(x) => x.fail(-32000, "No such report: $& $1"), /No such report: \$& \$1/],
    auth: [(x) => x.send(401), /401/],
    http: [(x) => x.send(500), /500/],
    "network|closed": [(x) => x.cut(), /outcome is unknown/],
    validation: [(x) => x.reply({ content: [], structuredContent: {} }), /report/],
  };
  const tools = [tool("report", { outputSchema: { type: "object", required: ["rows"] } })];
  for (const [kind, [fault, pattern]] of Object.entries(FAULTS)) {
    scenario(
      `of kind ${kind} says which call it was`,
      EVERY_WIRE,
      { tools, ...otherTools(fault) },
      async ({ server, open }) => {
        const client = await open({ headers: { "x-key": "k" } }, `${server.url}?key=s3cret`);
        // Nothing awaits the call here, so only a stack taken at its start can name this function.
        const makeReport = () => [call(client, "report", { timeout: kind === "timeout" ? 200 : undefined })];
        const error = await fails(makeReport()[0], kind, pattern);
        assert.deepEqual([error.method, error.tool, error.server], ["tools/call", "report", server.url]);
        assertStackShows(error, "makeReport");
        assert.doesNotMatch(error.stack, /check the URL|s3cret|from a click/i);
      },
    );
  }

  scenario(
    "of connect() shows its caller and the server",
    STREAMABLE,
    { intercept: (x) => x.send(401) },
    async ({ server }) => {
      const startUp = () => [connect(server.url, { headers: { authorization: "Bearer old" } })];
      const error = await fails(startUp()[0], "auth");
      assertStackShows(error, "startUp");
      assert.equal(error.server, server.url);
      assert.doesNotMatch(error.message, /check the URL/i);
    },
  );

  scenario("of usage shows its caller", ["modern"], {}, async ({ open }) => {
    const client = await open();
    const misuse = () => [client.callTool({})];
    assertStackShows(await fails(misuse()[0], "usage"), "misuse");
  });

  for (const era of STREAMABLE) {
    test(`that ends several calls is each one's own (${era})`, async (t) => {
      const server = pipe(era, { "tools/call": unlessEcho((x) => x.params.name === "second" && x.cut()) });
      const client = await connect(server.start);
      t.after(() => client.close());
      async function useTool(name) {
        await call(client, name);
      }
      const errors = await Promise.all(["first", "second"].map((name) => fails(useTool(name), "closed")));
      assert.deepEqual(
        errors.map(({ tool }) => tool),
        ["first", "second"],
      );
      for (const error of errors) assertStackShows(error, "useTool");
    });
  }

  test("from a channel names the server by its own account", async (t) => {
    const client = await connect(pipe("legacy", { "prompts/get"() {} }).start);
    t.after(() => client.close());
    const error = await fails(
      client.getPrompt({ name: "p" }, { timeout: 20 }),
      "timeout",
      /prompts\/get at fault-mock/,
    );
    assert.deepEqual([error.method, error.tool, error.server], ["prompts/get", undefined, "fault-mock"]);
  });
});

theme("an error before anything is sent", () => {
  scenario("says which call it was", ["modern"], {}, async ({ open, server }) => {
    const client = await open({ roots: [] });
    const misuse = await fails(client.callTool({ name: "report", arguments: 5 }), "usage");
    assert.deepEqual([misuse.method, misuse.tool, misuse.server], ["tools/call", "report", server.url]);
    await client.close();
    async function changeFolders() {
      await client.setRoots([]);
    }
    const late = await fails(changeFolders(), "closed");
    assert.deepEqual([late.method, late.server], ["setRoots()", server.url]);
    assertStackShows(late, "changeFolders");
  });
});
