// Imports run one way in the TypeScript too: from www, to the package's entry points, to what is behind them.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import { list, read } from "../../scripts/lib/files.mjs";

const SOURCE = /^(?!.*\/(node_modules|dist)\/).*\.(tsx?|m?js)$/;

/** What a file imports: a package's name, or a path from the project's root. */
function importsOf(file) {
  return [...read(file).matchAll(/\b(?:from |import |import\()"([^"]+)"/g)].map(([, specifier]) =>
    specifier.startsWith(".") ? `./${posix.join(posix.dirname(file), specifier)}` : specifier,
  );
}

test("www imports the package only by its public names", () => {
  const { name, exports } = JSON.parse(read("package.json"));
  const entryPoints = Object.keys(exports).map((path) => posix.join(name, path));
  const imports = list("www", SOURCE).flatMap(importsOf);
  assert.ok(imports.includes(name));

  const isPrivate = (specifier) =>
    /^(#|\.\/(src|pkg|pkg-template|target|tests)\/)/.test(specifier) ||
    (specifier.startsWith(name) && !entryPoints.includes(specifier));
  assert.deepEqual(imports.filter(isPrivate), []);
});

test("the package imports nothing from www, the scripts or the tests", () => {
  const imports = list("pkg-template", SOURCE).flatMap(importsOf);
  assert.deepEqual(
    imports.filter((specifier) => /^\.\/(?!pkg-template\/|src\/)/.test(specifier)),
    [],
  );
});

test("the package's modules import no circle, not even of types", () => {
  const files = list("pkg-template", SOURCE);
  const cleared = new Set();
  function visit(file, trail) {
    assert.ok(!trail.includes(file), [...trail, file].join(" -> "));
    if (cleared.has(file) || !files.includes(file)) return;
    for (const imported of importsOf(file)) {
      visit(imported.replace(/^\.\/(.*)\.js$/, "$1.ts"), [...trail, file]);
    }
    cleared.add(file);
  }
  for (const file of files) visit(file, []);
});
