// Text files, by a path that is absolute or starts at the project's root.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ROOT } from "./run.mjs";

export const read = (path) => readFileSync(resolve(ROOT, path), "utf8");

export function write(path, contents) {
  mkdirSync(dirname(resolve(ROOT, path)), { recursive: true });
  writeFileSync(resolve(ROOT, path), contents);
}

/** The files under `folder` whose paths match `pattern`, sorted. */
export const list = (folder, pattern) =>
  readdirSync(resolve(ROOT, folder), { recursive: true })
    .map((path) => join(folder, path).replaceAll("\\", "/"))
    .filter((path) => pattern.test(path))
    .sort();
