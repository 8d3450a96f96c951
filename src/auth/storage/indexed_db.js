import { LEASE_MS } from "../../js/turns.js";

const TABLE = "credentials";
const LEASE_POLL_MS = 50;

/** @type {Promise<IDBDatabase | undefined> | undefined} */
let connection;

/** @type {(error: Error) => boolean} Chromium reports blocked site data as an `UnknownError`. */
const isBlocked = ({ name, message }) =>
  name === "SecurityError" || name === "InvalidStateError" || /denied permission/.test(message);

/** Gives nothing where storage is blocked, as in a sandboxed frame. */
function open() {
  connection ??= new Promise((resolve, reject) => {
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
  }).catch((error) => {
    if (isBlocked(error)) return undefined;
    // To go on in memory would read as a sign-out, and hide the stored tokens from the next one.
    connection = undefined;
    throw error;
  });
  return connection;
}

/**
 * Resolves once the transaction has committed, so that other tabs see what it wrote.
 * @type {(database: IDBDatabase, mode: IDBTransactionMode, action: (table: IDBObjectStore) => IDBRequest) => Promise<unknown>}
 */
const transact = (database, mode, action) =>
  new Promise((resolve, reject) => {
    const transaction = database.transaction(TABLE, mode);
    const request = action(transaction.objectStore(TABLE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });

/**
 * Takes `key` for this tab, unless another holds it. The claim of a tab that crashed runs out.
 * @type {(database: IDBDatabase, key: string) => Promise<boolean>}
 */
async function claim(database, key) {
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

/** The origin's own storage, or memory where that is blocked. It can also hold what is not text. */
export function indexedDbStore() {
  /** @type {Map<string, unknown>} */
  const fallback = new Map();
  const store = {
    /** @type {(key: string) => Promise<unknown>} */
    async get(key) {
      const database = await open();
      return database ? transact(database, "readonly", (table) => table.get(key)) : fallback.get(key);
    },
    /** @type {(key: string, value: unknown) => Promise<unknown>} */
    async set(key, value) {
      const database = await open();
      return database
        ? transact(database, "readwrite", (table) => table.put(value, key))
        : fallback.set(key, value);
    },
    /** @type {(key: string) => Promise<unknown>} */
    async delete(key) {
      const database = await open();
      return database ? transact(database, "readwrite", (table) => table.delete(key)) : fallback.delete(key);
    },
  };
  /** @type {(name: string, work: () => Promise<void>) => Promise<void>} */
  async function lock(name, work) {
    const [database, key] = [await open(), `lease ${name}`];
    while (database && !(await claim(database, key))) {
      await new Promise((resolve) => setTimeout(resolve, LEASE_POLL_MS));
    }
    await work().finally(() => store.delete(key));
  }
  // A plain-HTTP page has no Web Locks, but its tabs must still take turns with a rotating token.
  return navigator.locks ? store : { ...store, lock };
}
