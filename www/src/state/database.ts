// The page's IndexedDB database. Its version is the version of the stored format.
import type { CredentialStore } from "mcp-wasm-client/auth";

const NAME = "mcp-chat";
const VERSION = 1;
/** A conversation's summary is apart from its text, so that listing them all reads little. */
const STORES = ["summaries", "conversations", "catalogues"] as const;

type Stores = Record<(typeof STORES)[number], IDBObjectStore>;

export const resultOf = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let opening: Promise<IDBDatabase> | undefined;

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => {
    for (const store of STORES) request.result.createObjectStore(store);
  };
  const database = await resultOf(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    opening = undefined;
  };
  return database;
}

/** Runs `work` in one transaction, and resolves once that is committed. */
export async function transact<Result>(
  mode: IDBTransactionMode,
  work: (stores: Stores) => Result | Promise<Result>,
): Promise<Result> {
  opening ??= open();
  const transaction = (await opening).transaction(STORES, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
  const [result] = await Promise.all([work(stores as Stores), committed]);
  return result;
}

/** For the host, which keeps each server's tools here. */
export const catalogueCache: CredentialStore = {
  get: (key) => transact("readonly", ({ catalogues }) => resultOf(catalogues.get(key))),
  set: (key, value) => transact("readwrite", ({ catalogues }) => catalogues.put(value, key)),
  delete: (key) => transact("readwrite", ({ catalogues }) => catalogues.delete(key)),
};
