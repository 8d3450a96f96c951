// Optimises one wasm module and prints what it adds to a download. usage: node scripts/size.mjs client
import { ensureBuildTools } from "./lib/toolchain.mjs";

ensureBuildTools();
const { compileModule, moduleFolder } = await import("./lib/wasm.mjs");
const { read } = await import("./lib/files.mjs");

const [name] = process.argv.slice(2);
await compileModule(name, { quick: false });
const [base64] = JSON.parse(read(`${moduleFolder(name)}/packed.json`));
console.log(`${name}: ${((base64.length * 0.75) / 1000).toFixed(1)} kB of gzipped wasm, without its JS`);
