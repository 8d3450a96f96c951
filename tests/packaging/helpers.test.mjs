// The model vendors' MCP helpers, which were written for the official client, with ours.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { mcpTools } from "@anthropic-ai/sdk/helpers/beta/mcp";
import { mcpToTool } from "@google/genai";
import { connect } from "mcp-wasm-client";
import { serveCalculator } from "./support/server.mjs";

const server = await serveCalculator();
const client = await connect(server.url);
after(() => client.close().finally(server.stop));

test("Anthropic's mcpTools", async () => {
  const [add] = mcpTools((await client.listTools()).tools, client);
  assert.deepEqual(add.input_schema.required, ["a", "b"]);
  assert.deepEqual(
    (await add.run({ a: 1, b: 2 })).map(({ text }) => text),
    ["3"],
  );
});

test("Google's mcpToTool", async () => {
  const tool = mcpToTool(client);
  const { functionDeclarations } = await tool.tool();
  assert.deepEqual(
    functionDeclarations.map(({ name }) => name),
    ["add", "hang"],
  );
  const [{ functionResponse }] = await tool.callTool([{ name: "add", args: { a: 1, b: 2 } }]);
  assert.deepEqual(functionResponse.response.structuredContent, { sum: 3 });
});

test("Google's timeout, which it passes as a third argument, is kept", { timeout: 30_000 }, () =>
  assert.rejects(mcpToTool(client, { timeout: 50 }).callTool([{ name: "hang", args: {} }]), {
    kind: "timeout",
  }),
);
