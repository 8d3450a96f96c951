// Prints what apps download of pkg/, beside the official client. With a module's name, it optimises that
// module alone and prints its share. usage: node scripts/size.mjs [client]
import { ensureBuildTools } from "./lib/toolchain.mjs";

ensureBuildTools();
const { compileModule, moduleFolder } = await import("./lib/wasm.mjs");
const { read } = await import("./lib/files.mjs");
const { DOWNLOADS, describeDownload } = await import("./lib/size.mjs");

const [module] = process.argv.slice(2);
if (module) {
  await compileModule(module, { quick: false });
  const [base64] = JSON.parse(read(`${moduleFolder(module)}/packed.json`));
  console.log(`${module}: ${((base64.length * 0.75) / 1000).toFixed(1)} kB of gzipped wasm, without its JS`);
} else {
  const official = {
    name: "the official client",
    source: 'export * from "./benches/clients/official/basic.mjs";',
  };
  for (const { name, source } of [...DOWNLOADS, official])
    console.log(`${name}: ${await describeDownload(source)}`);
}
