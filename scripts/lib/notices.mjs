// The licences of the libraries that are inside the package, gathered from the libraries themselves.
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { linkedCrates } from "./crates.mjs";
import { read, write } from "./files.mjs";
import { ROOT } from "./run.mjs";

/** `bundledFiles` are paths under node_modules. */
export function writeNotices(bundledFiles) {
  const usersOfText = new Map();
  for (const library of [...linkedCrates(), ...npmPackages(bundledFiles)]) {
    const text = licenceText(library);
    const label = `${library.name} ${library.version} (${library.license ?? "licence below"})`;
    usersOfText.set(text, [...(usersOfText.get(text) ?? []), label]);
  }
  const sections = [...usersOfText].map(([text, users]) => `${users.join("\n")}\n\n${text}`);
  const opening =
    "The wasm modules, app-bridge.js and code-engine.js hold code from the libraries below, and from\n" +
    "Rust's standard library (MIT OR Apache-2.0, copyright The Rust Project Contributors).";
  write("pkg/THIRD-PARTY-LICENSES.txt", `${[opening, ...sections].join(`\n\n${"=".repeat(80)}\n`)}\n`);
}

function npmPackages(files) {
  const folders = new Set(files.map((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)[0]));
  return [...folders].sort().map((folder) => ({ ...JSON.parse(read(join(folder, "package.json"))), folder }));
}

function licenceText({ folder, license }) {
  const files = readdirSync(resolve(ROOT, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  // Where a library offers a choice, MIT is the one taken.
  const mit = / AND /.test(license) ? [] : files.filter((file) => /mit/i.test(file));
  const texts = (mit.length ? mit : files).map((file) => read(join(folder, file)).trim());
  return texts.join("\n\n") || "Published under the licence named above, with no licence file of its own.";
}
