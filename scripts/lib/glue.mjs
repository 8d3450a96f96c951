// Joins a wasm module to wasm-bindgen's functions. wasm-bindgen's own loader would add a kilobyte of ways to fetch it.
import { join } from "node:path";
import { read, write } from "./files.mjs";

// wasm-bindgen-futures schedules each poll with this. The browser's own costs a tenth of an in-process call.
const MICROTASKS = "const queueMicrotask = (poll) => void Promise.resolve().then(poll);\n";

/**
 * Writes index.js, which is `#wasm/<name>`, and its types. `imports` has a `{ from, name, module, field }`
 * for each of the module's imports: the file and export that supply it, and what the module calls it.
 * `exports` maps wasm-bindgen's name for an export to the module's.
 */
export function writeGlue(folder, { imports, exports }) {
  const renamed = (source) =>
    source.replace(/\bwasm\.(\w+)/g, (_, name) => `wasm.${exports.get(name) ?? name}`);
  write(join(folder, "glue.js"), MICROTASKS + renamed(read(join(folder, "module_bg.js"))));

  const [, api] = read(join(folder, "module.js")).match(/export \{([^}]*)\}/);
  const supplied = imports.map((entry, index) => ({ ...entry, local: `import${index}` }));
  const statements = supplied.map(
    ({ from, name, local }) => `import { ${name} as ${local} } from "${from.replace("module_bg", "glue")}";`,
  );
  const modules = [...new Set(supplied.map(({ module }) => module))].map((name) => {
    const fields = supplied.filter(({ module }) => module === name);
    return `"${name}": ${importObject(new Map(fields.map(({ field, local }) => [field, local])))}`;
  });
  write(
    join(folder, "index.js"),
    `import { __wbg_set_wasm, ${api} } from "./glue.js";
    ${statements.join("\n")}
    export const wasm = { ${api} };
    export async function link(module) {
      const result = await WebAssembly.instantiate(module, { ${modules} });
      const { exports } = result.instance ?? result;
      __wbg_set_wasm(exports);
      exports.${exports.get("__wbindgen_start") ?? "__wbindgen_start"}();
      boot();
    }`,
  );
  write(
    join(folder, "index.d.ts"),
    `export * as wasm from "./module.js";
    export function link(module: BufferSource | WebAssembly.Module): Promise<void>;`,
  );
}

function importObject(locals) {
  if (!locals.has("0")) return `{ ${[...locals].map(([field, local]) => `"${field}": ${local}`)} }`;
  return `[${Object.assign([], Object.fromEntries(locals))}]`;
}
