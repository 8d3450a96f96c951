// An app downloads only what it imports, and no more than the budget for that.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bundleApp, DOWNLOADS, downloadBytes } from "../../scripts/lib/size.mjs";

for (const { name, source, budget } of DOWNLOADS) {
  test(`${name} is at most ${budget / 1000} kB gzipped`, async (t) => {
    const bytes = await downloadBytes(source);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes <= budget, `It is ${bytes} bytes. (A --quick build is always over.)`);
  });
}

// Base64 of gzip's header.
const EMBEDDED_MODULE = /"H4sI/g;

const MODULES_NEEDED = [
  ["McpError", "", 0],
  ["portTransport", "", 0],
  ["connect", "", 1],
  ["expandUriTemplate", "", 1],
  ["oauth", "/auth", 1],
  ["parseConfig", "/host", 1],
  ["createHost", "/host", 2],
  ["offerSkills", "/skills", 1],
  ["toolTypes", "/code", 1],
  ["offerCode", "/code", 2],
  ["dialogs", "/ui", 1],
];

for (const [name, entry, count] of MODULES_NEEDED) {
  test(`importing ${name} brings ${count} of the wasm modules`, async () => {
    const { text } = await bundleApp(`export { ${name} } from "mcp-wasm-client${entry}";`);
    assert.equal(text.match(EMBEDDED_MODULE)?.length ?? 0, count);
    assert.doesNotMatch(text, /ZodError/, "the MCP Apps bridge came too");
  });
}

test("importing an entry point and using nothing brings nothing", async () => {
  const imports = ["", "/auth", "/host", "/skills", "/code", "/ui"].map(
    (entry, index) => `import * as _${index} from "mcp-wasm-client${entry}";`,
  );
  assert.equal((await bundleApp(imports.join("\n"))).text, "");
});
