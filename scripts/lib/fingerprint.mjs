// What a wasm module is made from. The modules share one cargo artefact, so cargo alone would rebuild all of
// them every time.
import { createHash } from "node:crypto";
import { list, read } from "./files.mjs";
import { output } from "./run.mjs";

const SETTINGS = [
  "Cargo.toml",
  "Cargo.lock",
  ".cargo/config.toml",
  "pkg-template/wasm/phrases.js",
  ...["wasm", "glue", "optimize", "panics", "pack", "instructions", "order"].map(
    (script) => `scripts/lib/${script}.mjs`,
  ),
];

export function fingerprint(feature) {
  const hash = createHash("sha256").update(output(process.env.RUSTC ?? "rustc", ["--version", "--verbose"]));
  hash.update(process.env.RUSTFLAGS ?? "");
  hash.update(read("node_modules/binaryen/package.json"));
  for (const file of [...sourcesOf(feature), ...SETTINGS]) hash.update(read(file));
  return hash.digest("hex");
}

/** The files of src/, less those of the modules that are declared for other features only. */
function sourcesOf(feature) {
  const gated = (parent, declarations) =>
    [...read(declarations).matchAll(/#\[cfg\((.*feature.*)\)\]\s*(?:pub\S* )?mod (\w+);/g)]
      .filter(([, condition]) => !condition.includes(`"${feature}"`) && !condition.includes('"npm"'))
      .map(([, , module]) => new RegExp(`^${parent}/${module}[./]`));
  const others = [...gated("src", "src/lib.rs"), ...gated("src/bindings", "src/bindings/mod.rs")];
  return list("src", /\.rs$/).filter((path) => !others.some((other) => other.test(path)));
}
