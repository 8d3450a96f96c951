// The package is built once for each way that a runtime takes wasm. package.json's export conditions choose.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { moduleFolder } from "./wasm.mjs";

const read = (name, file) => readFileSync(join(moduleFolder(name), file));

// Base64 of gzip costs 1% once an app is gzipped; base64 of the plain module would cost 30%.
const gzipped = (name) => `
  import { unpack } from "./pkg-template/wasm/unpack.ts";
  import { packed } from "./packed-${name}.js";
  export default () => unpack(...packed);`;

/** The source of the file that `gzipped` imports. */
export const packedFile = (name) => `export const packed = ${read(name, "packed.json")};\n`;

// Nothing is downloaded here, and merely starting Node's web streams takes 12 ms. A file would be lost by bundlers.
const plain = (name) => `
  export default () => Buffer.from("${read(name, "module.wasm").toString("base64")}", "base64");`;

// One build serves browsers, servers and test runners in development, so it asks of them only atob.
const development = (name) => `
  import { decode } from "./pkg-template/wasm/unpack.ts";
  export default () => decode("${read(name, "development.wasm").toString("base64")}");`;

// These runtimes refuse to compile bytes. Their bundlers turn the import into a compiled module.
const imported = (query) => (name) =>
  `
  import compiled from "../wasm/${name}.wasm${query}";
  export default () => compiled;`;

/** `binary` writes the source of `#binary/<name>`. `glue` is the file behind `#wasm/<name>`, if not index.js. */
export const VARIANTS = [
  { folder: "pkg", binary: gzipped, packed: true },
  { folder: "pkg/node", binary: plain },
  { folder: "pkg/workerd", binary: imported("") },
  { folder: "pkg/edge-light", binary: imported("?module") },
  { folder: "pkg/development", binary: development, glue: "development.js" },
  // For loaders that cannot require an ES module, such as Jest's. Node itself can, and so shares one instance.
  { folder: "pkg/commonjs", binary: gzipped, packed: true, commonjs: true },
];
