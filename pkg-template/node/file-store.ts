import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { McpError } from "../../src/js/error.js";
import type { CredentialStore } from "../auth/types.js";
import { codeOf, withFileLock } from "./file-lock.js";

/**
 * Keeps credentials in `folder`, which is made when first needed, in files that only this user can read.
 * Several processes may share it.
 */
export function fileStore(folder: string): CredentialStore {
  if (typeof folder !== "string" || folder === "" || folder.includes("\0")) {
    throw new McpError("usage", "fileStore() needs the path of a folder.");
  }
  const root = resolve(folder);
  // Importing this would slow the start of every app that uses only stdio().
  const { createHash } = process.getBuiltinModule("node:crypto");
  // A key holds a server's URL, so it can be long, and have any character or a secret in it.
  const pathOf = (key: string) => join(root, createHash("sha256").update(key).digest("hex"));
  const makeFolder = () => mkdir(root, { recursive: true, mode: 0o700 });

  return {
    async get(key) {
      try {
        return await readFile(pathOf(key), "utf8");
      } catch (error) {
        if (codeOf(error) !== "ENOENT") throw error;
        return undefined;
      }
    },
    async set(key, value) {
      await makeFolder();
      // A reader sees the old file or the new, even if this process dies halfway.
      const draft = `${pathOf(key)}.${crypto.randomUUID()}`;
      try {
        await writeFile(draft, value, { mode: 0o600, flag: "wx", flush: true });
        await rename(draft, pathOf(key));
      } finally {
        await rm(draft, { force: true });
      }
    },
    delete: (key) => rm(pathOf(key), { force: true }),
    async lock(name, work) {
      await makeFolder();
      return withFileLock(`${pathOf(name)}.lock`, work);
    },
  };
}
