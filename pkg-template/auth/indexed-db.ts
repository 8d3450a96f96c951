import { LEASE_MS } from "../../src/js/turns.js";
import type { Shelf } from "./platform.js";

const TABLE = "credentials";
const LEASE_POLL_MS = 50;

let connection: Promise<IDBDatabase | undefined> | undefined;

/** Gives nothing where storage is blocked, as in a sandboxed frame. */
function open(): Promise<IDBDatabase | undefined> {
  connection ??= new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open("mcp-wasm-client");
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      // The user cleared the site's data, or a newer release wants to upgrade.
      database.onclose = database.onversionchange = () => {
        database.close();
        connection = undefined;
      };
      resolve(database);
    };
  }).catch(() => undefined);
  return connection;
}

/** Resolves once the transaction has committed, so that other tabs see what it wrote. */
function transact<T>(
  database: IDBDatabase,
  mode: IDBTransactionMode,
  action: (table: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(TABLE, mode);
    const request = action(transaction.objectStore(TABLE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Takes `key` for this tab, unless another holds it. The claim of a tab that crashed runs out. */
async function claim(database: IDBDatabase, key: string): Promise<boolean> {
  let free = false;
  await transact(database, "readwrite", (table) => {
    const held = table.get(key);
    held.onsuccess = () => {
      free = !(held.result > Date.now());
      if (free) table.put(Date.now() + LEASE_MS, key);
    };
    return held;
  });
  return free;
}

/** The origin's own storage, or `fallback` where that is blocked. */
export function indexedDbShelf(fallback: Map<string, unknown>): Shelf {
  const shelf: Shelf = {
    async get(key) {
      const database = await open();
      return database ? transact(database, "readonly", (table) => table.get(key)) : fallback.get(key);
    },
    async set(key, value) {
      const database = await open();
      return database
        ? transact(database, "readwrite", (table) => table.put(value, key))
        : fallback.set(key, value);
    },
    async delete(key) {
      const database = await open();
      return database ? transact(database, "readwrite", (table) => table.delete(key)) : fallback.delete(key);
    },
  };
  // A plain-HTTP page has no Web Locks, but its tabs must still take turns with a rotating token.
  if (!navigator.locks) {
    shelf.lock = async (name, work) => {
      const [database, key] = [await open(), `lease ${name}`];
      while (database && !(await claim(database, key))) {
        await new Promise((resolve) => setTimeout(resolve, LEASE_POLL_MS));
      }
      await work().finally(() => shelf.delete(key));
    };
  }
  return shelf;
}
