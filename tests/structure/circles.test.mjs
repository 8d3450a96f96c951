// No file or folder of src/ imports, however indirectly, from one that imports it. Tests may import anything.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import { list, read } from "../../scripts/lib/files.mjs";
import { circles } from "./circles.mjs";
import { rustImports } from "./rust-imports.mjs";

const circlesIn = (files) => circles(rustImports(new Map(Object.entries({ "src/lib.rs": "", ...files }))));

test("the scanner sees a circle of files, however they name each other", () => {
  const spellings = [
    "use super::b::B;",
    "use super::{b::{self, B as C}};",
    "use crate::m::b::*;",
    "use super::B;",
    "fn f() { crate::m::b::g() }",
    "use crate::m; fn f() -> m::B {}",
  ];
  for (const a of spellings) {
    const files = { "src/m/mod.rs": "mod a; mod b;", "src/m/a.rs": a, "src/m/b.rs": "use super::a::A;" };
    if (!a.includes("b::")) files["src/m/mod.rs"] += " pub use b::B;";
    assert.ok(circlesIn(files).includes("src/m/a.rs -> src/m/b.rs, src/m/b.rs -> src/m/a.rs"), a);
  }
});

test("the scanner sees a circle through a parent, and one between folders", () => {
  assert.deepEqual(circlesIn({ "src/m/mod.rs": "fn f() { a::g() }", "src/m/a.rs": "use super::Shared;" }), [
    "src/m/a.rs -> src/m/mod.rs, src/m/mod.rs -> src/m/a.rs",
  ]);
  const folders = {
    "src/m/mod.rs": "",
    "src/m/x/mod.rs": "",
    "src/m/y/mod.rs": "",
    "src/m/x/low.rs": "",
    "src/m/y/low.rs": "",
  };
  const crossing = {
    "src/m/x/high.rs": "use crate::m::y::low::L;",
    "src/m/y/high.rs": "use super::super::x::low::L;",
  };
  assert.deepEqual(circlesIn({ ...folders, ...crossing }), [
    "src/m/x/high.rs -> src/m/y/low.rs, src/m/y/high.rs -> src/m/x/low.rs",
  ]);
});

test("the scanner passes over comments, strings, tests and a sibling's re-exported name", () => {
  const b = `// super::a::A\nconst S: &str = "super::a::A";\n#[cfg(test)]\nmod tests {\n    use crate::m::a::A;\n}`;
  const files = {
    "src/m/mod.rs": "pub use a::A; pub use b::B;",
    "src/m/a.rs": "use super::B;",
    "src/m/b.rs": b,
  };
  assert.deepEqual(circlesIn(files), []);
});

test("src/ has no import circle", () => {
  const rust = list("src", /(?<![/_]tests)\.rs$/).filter((file) => !file.includes("/tests/"));
  const snippets = list("src", /\.js$/).flatMap((file) =>
    [...read(file).matchAll(/\bfrom "(\.[^"]+)"/g)].map(([, path]) => [file, posix.join(file, "..", path)]),
  );
  const imports = rustImports(new Map(rust.map((file) => [file, read(file)])));
  assert.ok(imports.length > rust.length);
  assert.deepEqual(circles([...imports, ...snippets]), []);
});
