// Writes the type declarations that the entry points reach, and no others.
import { rmSync } from "node:fs";
import { join, posix } from "node:path";
import { ENTRY_POINTS } from "./bundle.mjs";
import { read, write } from "./files.mjs";
import { ROOT, run } from "./run.mjs";

const EMITTED = "target/types";

// TypeScript takes a declaration to be CommonJS or not from the folder that it is in, so there are two copies.
const FOLDERS = ["pkg/types", "pkg/commonjs/types"];

const RELATIVE_IMPORT = /(?<=(?:from |import\()")\.\.?\/[^"]+(?=\.js")/g;

// tsc writes a JS file's @typedef first and its comment after it, where no editor finds it.
const TYPEDEF = /^(export type .*\n)(\/\*\*\n.*\n) \* @typedef[\s\S]*?\*\/\n/gm;

const published = (source) => source.replace(/^(pkg-template|src\/js)\//, "");

export function writeDeclarations() {
  rmSync(join(ROOT, EMITTED), { recursive: true, force: true });
  // Checking them is `npm run lint`'s job.
  run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", ".", "--noCheck", "--outDir", EMITTED]);

  const reached = new Set(Object.values(ENTRY_POINTS).map((file) => `pkg-template/${file}`));
  for (const source of reached) {
    let text = read(`${EMITTED}/${source}.d.ts`).replace(RELATIVE_IMPORT, (specifier) => {
      const imported = posix.join(posix.dirname(source), specifier);
      reached.add(imported);
      const path = posix.relative(posix.dirname(published(source)), published(imported));
      return path.startsWith(".") ? path : `./${path}`;
    });
    text = text.replace(TYPEDEF, "$2 */\n$1");
    // tsc drops such a line from the source, and without it every app would have to list the library.
    if (text.includes("Disposable")) text = `/// <reference lib="esnext.disposable" />\n${text}`;
    for (const folder of FOLDERS) write(`${folder}/${published(source)}.d.ts`, text);
  }
}
