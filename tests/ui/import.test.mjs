import assert from "node:assert/strict";
import { test } from "node:test";
import { bundleForBrowser } from "../support/page.mjs";

test("importing needs no DOM, and using a dialog without one says why it cannot work", async () => {
  const ui = await import("mcp-wasm-client/ui");
  await assert.rejects(ui.dialogs().onElicitForm({ message: "", requestedSchema: {} }, {}), {
    name: "McpError",
    kind: "unsupported",
  });
});

test("an app that uses only the dialogs bundles none of the MCP Apps library", async () => {
  const hasBridge = async (names) =>
    (await bundleForBrowser(`export { ${names} } from "mcp-wasm-client/ui";`)).includes("ui/initialize");
  assert.equal(await hasBridge("dialogs, approveTool, createForm"), false);
  assert.equal(await hasBridge("createAppView"), true);
});
