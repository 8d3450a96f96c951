// What is published.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { test } from "node:test";
import { list, read } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { createApp } from "./support/app.mjs";

const app = await createApp();
const installed = join(app.folder, "node_modules/mcp-wasm-client");
const files = list(installed, /./)
  .filter((path) => statSync(path).isFile())
  .map((path) => relative(installed, path));

// These reject if the tool finds a problem.
const lint = (tool, ...args) => app.run(join(ROOT, "node_modules/.bin", tool), app.installed, ...args);
test("publint --strict", () => lint("publint", "--strict"));
test("Are the types wrong?", () => lint("attw", "--no-definitely-typed"));

test("it holds the build, the licences and nothing else", () => {
  assert.deepEqual(
    files.filter((path) => !/^pkg\/.*\.(js|d\.ts|wasm)$/.test(path) && path !== "CHANGELOG.md"),
    [
      "LICENSE-APACHE",
      "LICENSE-MIT",
      "README.md",
      "package.json",
      "pkg/THIRD-PARTY-LICENSES.txt",
      "pkg/commonjs/package.json",
      "pkg/sandbox.html",
    ],
  );
});

test("the notices name what is compiled and bundled in", () => {
  const notices = read(join(installed, "pkg/THIRD-PARTY-LICENSES.txt"));
  for (const name of ["wasm-bindgen", "zod", "quickjs-emscripten-core"])
    assert.match(notices, new RegExp(`^${name} \\d`, "m"));
});

test("no file names a folder of the machine that built it", () => {
  const folders = [ROOT, `${homedir()}/`, ".cargo/registry", ".rustup/"];
  const leaks = (path) => folders.some((folder) => read(join(installed, path)).includes(folder));
  assert.deepEqual(files.filter(leaks), []);
});

// An entry point that lacked a condition would come from another build, with an McpError of its own.
test("every entry point has the same export conditions", () => {
  const { exports } = JSON.parse(read("package.json"));
  const conditions = (path) => JSON.stringify({ ...exports[path], types: undefined });
  for (const path of Object.keys(exports).filter((path) => /^\.\/[\w-]+$/.test(path))) {
    assert.equal(conditions(path), conditions(".").replaceAll("/index.js", `${path.slice(1)}.js`));
  }
});

test("the npm package and the crate have one version", () =>
  assert.equal(JSON.parse(read("package.json")).version, read("Cargo.toml").match(/^version = "(.*)"/m)[1]));
