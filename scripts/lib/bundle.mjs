// Bundles pkg-template and the wasm modules into pkg/.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { build, transform } from "esbuild";
import { bundleCodeEngine } from "./code-engine.mjs";
import { write } from "./files.mjs";
import { ROOT } from "./run.mjs";
import { packedFile, VARIANTS } from "./variants.mjs";
import { MODULES, moduleFolder } from "./wasm.mjs";

/** The name of each entry point's file in pkg/, and its source in pkg-template/. */
export const ENTRY_POINTS = {
  index: "index",
  node: "node/index",
  auth: "auth/index",
  host: "host/index",
  ui: "ui/index",
  skills: "skills/index",
  code: "code/index",
  react: "react/index",
  relay: "relay/index",
};

const APP_BRIDGE = "pkg-template/ui/app/bridge.ts";
const COMMON = { absWorkingDir: ROOT, bundle: true, format: "esm", target: "es2022" };
// Jest has no import() either.
const TO_COMMONJS = { format: "cjs", platform: "node", supported: { "dynamic-import": false } };

/** Returns the files that were bundled in from other packages. */
export async function bundlePackage() {
  for (const variant of VARIANTS) await bundleVariant(variant);
  for (const name of MODULES) {
    cpSync(join(moduleFolder(name), "module.wasm"), join(ROOT, `pkg/wasm/${name}.wasm`));
  }
  cpSync(join(ROOT, "pkg-template/ui/app/sandbox.html"), join(ROOT, "pkg/sandbox.html"));
  return [...(await bundleAppBridge()), ...(await bundleCodeEngine())];
}

async function bundleVariant(variant) {
  const { folder, commonjs, packed } = variant;
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: Object.entries(ENTRY_POINTS).map(([out, file]) => ({ out, in: `pkg-template/${file}.ts` })),
    outdir: folder,
    // Code that entry points share is in one file, so there is one McpError and one instance of each module.
    splitting: true,
    chunkNames: "shared-[hash]",
    platform: "neutral",
    packages: "external",
    write: false,
    plugins: [{ name: "package", setup: (bundler) => resolveGenerated(bundler, variant) }],
  });
  const packedFiles = packed
    ? MODULES.map((name) => ({ path: join(folder, `packed-${name}.js`), text: packedFile(name) }))
    : [];
  for (const { path, text } of [...outputFiles, ...packedFiles]) {
    // No file has side effects, so an import of no names would only load code for nothing.
    const code = withPackedFirst(text).replace(/^import "\.\/shared-\w+\.js";\n/gm, "");
    write(path, commonjs ? (await transform(code, TO_COMMONJS)).code : code);
  }
  if (commonjs) write(join(folder, "package.json"), '{ "type": "commonjs", "sideEffects": false }\n');
}

// A bundler then puts the base64 before all of the package's code. Between two parts of it, it would cost
// another kilobyte of gzip.
function withPackedFirst(code) {
  const statement = /^import .* from "\.\/packed-\w+\.js";\n/gm;
  return (code.match(statement) ?? []).join("") + code.replace(statement, "");
}

function resolveGenerated(bundler, { folder, commonjs, binary, glue = "index.js" }) {
  const moduleName = (path) => path.split("/")[1];
  bundler.onResolve({ filter: /^#wasm\// }, ({ path }) => ({
    path: join(moduleFolder(moduleName(path)), glue),
  }));
  bundler.onResolve({ filter: /^#binary\// }, ({ path }) => ({
    path: moduleName(path),
    namespace: "binary",
  }));
  bundler.onLoad({ filter: /./, namespace: "binary" }, ({ path }) => ({
    contents: binary(path),
    resolveDir: ROOT,
  }));
  bundler.onResolve({ filter: /\.wasm|\/packed-/, namespace: "binary" }, () => ({ external: true }));
  // wasm-bindgen copies src/js/*.js for each module. The originals are shared between them.
  bundler.onResolve({ filter: /^\.\/snippets\// }, ({ path }) => ({
    path: join(ROOT, ...path.split("/").slice(3)),
  }));
  bundler.onResolve({ filter: /^\.\/bridge\.js$/ }, () => ({
    path: `${folder === "pkg" ? "." : ".."}/app-bridge.js`,
    external: true,
  }));
  bundler.onResolve({ filter: /^#code-engine$/ }, () => ({
    path: `${folder === "pkg" || commonjs ? "." : ".."}/code-engine.js`,
    external: true,
  }));
}

// Loaded only when an MCP App is shown. Its libraries are inside it, so that users install none of them.
async function bundleAppBridge() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: [APP_BRIDGE],
    outfile: "pkg/app-bridge.js",
    platform: "browser",
    minify: true,
    metafile: true,
  });
  const { inputs } = metafile.outputs["pkg/app-bridge.js"];
  return Object.keys(inputs).filter((file) => file.includes("node_modules/") && inputs[file].bytesInOutput);
}
