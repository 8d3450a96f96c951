// The declarations, in the kinds of project that use them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { read, write } from "../../scripts/lib/files.mjs";
import { typeErrors } from "../support/type-check.mjs";
import { createApp } from "./support/app.mjs";

// TypeScript 5, which most apps have. The checkout's own compiler is TypeScript 7.
const app = await createApp(["typescript", "@types/node"]);
const inApp = (file) => join(app.folder, file);
write(inApp("typed.cts"), read(inApp("typed.ts")));
write(
  inApp("typed-ui.ts"),
  ["ui", "react", "relay"].map((entry) => `export * from "mcp-wasm-client/${entry}";`).join(""),
);

const NODE = { lib: ["es2022"], types: ["node"] };
const PROJECTS = {
  "a page, without Node's types": [
    ["typed.ts", "typed-ui.ts"],
    { lib: ["es2022", "dom"], module: "preserve" },
  ],
  "a worker": [["typed.ts"], { lib: ["es2022", "webworker"], module: "preserve" }],
  "Node, without the DOM's types": [["typed.ts"], { ...NODE, module: "nodenext" }],
  "Node, as CommonJS": [["typed.cts"], { ...NODE, module: "node16" }],
  "Node, with the old resolver": [["typed.ts"], { ...NODE, module: "commonjs", moduleResolution: "node10" }],
};

for (const [name, [files, options]] of Object.entries(PROJECTS)) {
  test(`compiles in ${name}`, async () => {
    const strict = {
      strict: true,
      exactOptionalPropertyTypes: true,
      skipDefaultLibCheck: true,
      noEmit: true,
    };
    const compilerOptions = { ...strict, target: "es2022", types: [], ...options };
    write(inApp("tsconfig.json"), JSON.stringify({ files, compilerOptions }));
    assert.equal((await app.run("tsc", "-p", ".")).stdout, "");
  });
}

test("the protocol types fit the official client's and Anthropic's", () =>
  assert.equal(typeErrors(["tests/packaging/fixtures/types/interop.ts"]), ""));

test("connect<Tools>() types names, arguments and results", () =>
  assert.equal(typeErrors(["tests/packaging/fixtures/types/typed-tools.ts"]), ""));
