import { readFileSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { McpError } from "../../src/js/error.js";
import type { CredentialStore } from "../auth/types.js";
import { codeOf, withFileLock } from "./file-lock.js";

/** Providers hear of each other's changes if they have the same store object, so a folder has only one. */
const stores = /* @__PURE__ */ new Map<string, WeakRef<CredentialStore>>();
const unused = /* @__PURE__ */ new FinalizationRegistry<string>((root) => {
  if (!stores.get(root)?.deref()) stores.delete(root);
});

/** The last operation that was asked for on each file, until it ends. */
const lastOperations = /* @__PURE__ */ new Map<string, Promise<unknown>>();

/**
 * Keeps credentials in `folder`, which is made when first needed, in files that only this user can read.
 * Several processes may share it.
 *
 * The files are not encrypted, and on Windows the folder's own permissions apply. A lock is taken over once its
 * process has ended, or has been silent for 30 seconds. A process sees another's sign-in at its next request, and
 * gets no `change` event for it.
 */
export function fileStore(folder: string): CredentialStore {
  if (typeof folder !== "string" || folder === "" || folder.includes("\0")) {
    throw new McpError("usage", "fileStore() needs the path of a folder.");
  }
  const root = resolve(folder);
  const known = stores.get(root)?.deref();
  if (known) return known;
  const store = storeIn(root);
  stores.set(root, new WeakRef(store));
  unused.register(store, root);
  return store;
}

function storeIn(root: string): CredentialStore {
  // Importing this would slow the start of every app that uses only stdio().
  const { createHash } = process.getBuiltinModule("node:crypto");
  // A key holds a server's URL, so it can be long, and have any character or a secret in it.
  // UTF-8 would make all lone surrogates alike.
  const pathOf = (key: string) => join(root, createHash("sha256").update(key, "utf16le").digest("hex"));
  const makeFolder = () => mkdir(root, { recursive: true, mode: 0o700 });

  return {
    get: (key) => inOrder(pathOf(key), read),
    set: (key, value) => inOrder(pathOf(key), (path) => makeFolder().then(() => replace(path, value))),
    delete: (key) => inOrder(pathOf(key), remove),
    async lock(name, work) {
      await makeFolder();
      return withFileLock(`${pathOf(name)}.lock`, work);
    },
  };
}

/** Without this, a slow write could undo a later write or deletion. */
async function inOrder<T>(path: string, operation: (path: string) => Promise<T>): Promise<T> {
  const run = () => operation(path);
  const result = lastOperations.get(path)?.then(run, run) ?? run();
  lastOperations.set(path, result);
  try {
    return await result;
  } finally {
    if (lastOperations.get(path) === result) lastOperations.delete(path);
  }
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
}

/** A record is small, and is read before each call. Handing that to other threads costs more than the call. */
async function read(path: string): Promise<string | undefined> {
  // Otherwise a loop of reads would keep all other I/O waiting.
  await setImmediate();
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    return unlessMissing(error);
  }
}

/** A reader sees the old file or the new, even if this process dies halfway. */
async function replace(path: string, text: string): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}`;
  try {
    await writeFile(draft, text, { mode: 0o600, flag: "wx", flush: true });
    // If the draft is gone, another process has deleted the record meanwhile.
    await rename(draft, path).catch(unlessMissing);
  } finally {
    await rm(draft, { force: true });
  }
}

/** The draft of a process that died holds the same secrets as the record, so it goes too. */
async function remove(path: string): Promise<void> {
  const folder = dirname(path);
  const isDraft = (name: string) => name.startsWith(`${basename(path)}.`) && !name.includes(".lock");
  const names = (await readdir(folder).catch(unlessMissing)) ?? [];
  for (const draft of names.filter(isDraft)) await rm(join(folder, draft), { force: true });
  await rm(path, { force: true });
}
