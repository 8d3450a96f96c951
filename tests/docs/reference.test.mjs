// The API reference is complete and current.
import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "../../scripts/lib/files.mjs";
import { publicExports, referencePages } from "../../scripts/lib/reference.mjs";

const exported = publicExports();
const namesOf = (items) => items.map(({ name }) => name);

test("every export has a doc comment", () => {
  assert.ok(namesOf(exported).includes("connect"));
  assert.deepEqual(namesOf(exported.filter(({ summary }) => !summary)), []);
});

test("no export's type has `any` in it", () => {
  // `Client`'s default lets a client with typed tools pass as one. Its methods then have the wire's types.
  const clientDefault = "interface Client<Tools extends ToolTypes<keyof Tools> = any>";
  const code = (declaration) =>
    declaration.replace(clientDefault, "").replace(/\/\*[\s\S]*?\*\/|"[^"]*"/g, "");
  assert.deepEqual(namesOf(exported.filter(({ declaration }) => /\bany\b/.test(code(declaration)))), []);
});

test("docs/api is current", () => {
  for (const [path, text] of referencePages())
    assert.ok(read(path) === text, `${path} is stale: run npm run docs`);
});
