// Joins a wasm module to wasm-bindgen's functions. wasm-bindgen's own loader would add a kilobyte of ways to fetch it.
import { join } from "node:path";
import { read, write } from "./files.mjs";

/** Exports that only the build and the loader use. */
const PANIC_EXPORTS = ["stopAfterPanic", "printPanics"];

/**
 * Writes `<stem>.js`, which is `#wasm/<name>`, and its types. `imports` has a `{ from, name, module, field }`
 * for each of the module's imports: the file and export that supply it, and what the module calls it.
 * `exports` maps wasm-bindgen's name for an export to the module's.
 */
export function writeGlue(folder, stem, { imports, exports, printsPanics }) {
  const renamed = (name) => exports.get(name) ?? name;
  const glue = withLateCodecs(withStackChecks(read(join(folder, "module_bg.js"))));
  write(join(folder, `${stem}-glue.js`), glue.replace(/(?<=\bwasm\)?\.)\w+/g, renamed));

  const [, exported] = read(join(folder, "module.js")).match(/export \{([^}]*)\}/);
  const api = exported.match(/[\w$]+/g).filter((name) => !PANIC_EXPORTS.includes(name));
  const supplied = imports.map((entry, index) => ({ ...entry, local: `import${index}` }));
  const statements = supplied.map(
    ({ from, name, local }) =>
      `import { ${name} as ${local} } from "${from.replace("module_bg", `${stem}-glue`)}";`,
  );
  const modules = [...new Set(supplied.map(({ module }) => module))].map((name) => {
    const fields = supplied.filter(({ module }) => module === name);
    return `"${name}": ${importObject(new Map(fields.map(({ field, local }) => [field, local])))}`;
  });
  write(
    join(folder, `${stem}.js`),
    `import { __wbg_set_wasm, ${api} } from "./${stem}-glue.js";
    ${statements.join("\n")}
    export const wasm = { ${api} };
    export async function link(module) {
      const result = await WebAssembly.instantiate(module, { ${modules} });
      const { exports } = result.instance ?? result;
      __wbg_set_wasm(exports);
      exports.${renamed("__wbindgen_start")}();
      ${printsPanics ? `exports.${renamed("printPanics")}();` : ""}
    }`,
  );
  write(
    join(folder, `${stem}.d.ts`),
    `export * as wasm from "./module.js";
    export function link(module: BufferSource | WebAssembly.Module): Promise<void>;`,
  );
}

/** Names that begin with two underscores are wasm-bindgen's own helpers, which run inside a call. */
const withStackChecks = (glue) =>
  `import { entering } from "../../../src/js/task.js";
  ${glue.replace(/\bwasm\.(?!__)(?=\w+\()/g, "entering(wasm).")}`;

const CODEC_SETUP = /^(?:let |const )?(cachedText(?:De|En)coder\b.*|if .*cachedTextEncoder[\s\S]*?^\})/gm;

/** Makes the `TextDecoder` when the module loads and not when it is imported, since Jest's jsdom has none. */
function withLateCodecs(glue) {
  const setup = Array.from(glue.matchAll(CODEC_SETUP), ([, statement]) => statement).join("\n");
  return glue
    .replace(CODEC_SETUP, "")
    .replace(
      /^export function __wbg_set_wasm.*/m,
      (opening) => `let cachedTextDecoder, cachedTextEncoder;\n${opening}\n${setup}`,
    );
}

function importObject(locals) {
  if (!locals.has("0")) return `{ ${[...locals].map(([field, local]) => `"${field}": ${local}`)} }`;
  return `[${Object.assign([], Object.fromEntries(locals))}]`;
}
