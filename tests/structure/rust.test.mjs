// Imports run one way in src/: a module uses only those that src/lib.rs declares above it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { list, read } from "../../scripts/lib/files.mjs";
import { namesFromRoot } from "./rust-paths.mjs";

const ORDER = [...read("src/lib.rs").matchAll(/^(?:pub(?:\(crate\))? )?mod (\w+);/gm)].map(
  ([, name]) => name,
);

const FILES = list("src", /\.rs$/)
  .filter((path) => path !== "src/lib.rs")
  .map((path) => {
    const segments = path
      .replace(/(\/mod)?\.rs$/, "")
      .split("/")
      .slice(1);
    return { path, module: segments[0], depth: segments.length, source: read(path) };
  });

// An exported macro is named from the crate's root, wherever it is defined.
const HOME_OF_MACRO = new Map(
  FILES.flatMap(({ module, source }) =>
    [...source.matchAll(/#\[macro_export\]\s*macro_rules! (\w+)/g)].map(([, name]) => [name, module]),
  ),
);

const withoutComments = (source) => source.replace(/^\s*\/\/.*/gm, "");

const modulesUsedBy = ({ source, depth }) =>
  namesFromRoot(source, depth).map((name) => (ORDER.includes(name) ? name : HOME_OF_MACRO.get(name)));

test("the scanner sees every way to name a module", () => {
  const source = `
use crate::{js::{self, Json}, rpc::{calls::{Call, Id}, Rpc},
    session};
use super::super::client::Client;
use super::sibling; // crate::comment
fn f() { let quote = '"'; crate::host::g("crate::text"); }
mod tests {
    use super::super::cousin;
}`;
  assert.deepEqual(namesFromRoot(source, 2), ["js", "rpc", "session", "client", "host"]);
});

test("the layers are in the architecture's order", () => {
  const layers = ["error", "wire", "js", "protocol", "transport", "rpc", "session", "client", "bindings"];
  assert.deepEqual(
    ORDER.filter((name) => layers.includes(name)),
    layers,
  );
});

test("no module uses one that is declared below it", () => {
  const upward = FILES.flatMap((file) =>
    modulesUsedBy(file)
      .filter((used) => ORDER.indexOf(used) > ORDER.indexOf(file.module))
      .map((used) => `${file.path} uses ${used}`),
  );
  assert.deepEqual(upward, []);
});

test("auth and host reach a client only through its public interface", () => {
  const closed = ["transport", "rpc", "session", "client", "auth", "host"];
  const reaching = FILES.filter(({ module }) => module === "auth" || module === "host").filter((file) =>
    modulesUsedBy(file).some((used) => used !== file.module && closed.includes(used)),
  );
  assert.deepEqual(
    reaching.map(({ path }) => path),
    [],
  );
});

test("wasm exports are all in bindings", () => {
  const imports = /#\[wasm_bindgen\b[^\]]*\]\s*(unsafe )?extern "C" \{[\s\S]*?^\s*\}/gm;
  const exporting = FILES.filter(({ source }) =>
    /#\[wasm_bindgen\b/.test(withoutComments(source).replace(imports, "")),
  );
  assert.deepEqual([...new Set(exporting.map(({ module }) => module))], ["bindings"]);
});

// src/api is the public face of the same things, and so may have their names.
test("a type's name names one thing in the crate", () => {
  const names = FILES.filter(({ module }) => module !== "api").flatMap(({ source }) =>
    Array.from(source.matchAll(/^(?:pub\S* )?(?:struct|enum|trait|type) (\w+)/gm), ([, name]) => name),
  );
  assert.ok(names.length > 100);
  assert.deepEqual(
    names.filter((name, index) => names.indexOf(name) !== index),
    [],
  );
});

test("each crate that the project is built on has work in the npm package", () => {
  const shipped = FILES.filter(({ path, module }) => module !== "api" && !/tests(\.rs$|\/)/.test(path));
  const code = shipped.map(({ source }) => withoutComments(source.split("#[cfg(test)]")[0])).join("");
  const crates = [
    "wasm_bindgen",
    "wasm_bindgen_futures",
    "web_sys",
    "js_sys",
    "serde_wasm_bindgen",
    "serde_json",
    "gloo_net",
    "console_error_panic_hook",
  ];
  assert.deepEqual(
    crates.filter((name) => !code.includes(`${name}::`)),
    [],
  );
});
