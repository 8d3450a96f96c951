import { indexedDbShelf } from "./indexed-db.js";
import type { CredentialStore } from "./types.js";

/** A store that can also hold what is not text. */
export interface Shelf extends Pick<CredentialStore, "delete" | "lock"> {
  get(key: string): unknown;
  set(key: string, value: unknown): unknown;
}

/** What the wasm module needs from the runtime. */
export interface Platform {
  store: Shelf;
  /** Holds DPoP keys, which cannot be exported. */
  keys: Shelf;
  /** Whether other providers or tabs may write to `store`. */
  shared: boolean;
  /** Resolves, once `name` is held, to the function that releases it. */
  lock(name: string): Promise<() => void>;
  openPopup(): Window | null;
}

let originShelf: Shelf | undefined;
const keysByStore = /* @__PURE__ */ new WeakMap<object, Shelf>();
const queues = /* @__PURE__ */ new Map<string, Promise<void>>();

function browserShelf(): Shelf | undefined {
  if ("indexedDB" in globalThis) originShelf ??= indexedDbShelf(new Map());
  return originShelf;
}

function keysInMemory(store: object): Shelf {
  const keys = keysByStore.get(store) ?? new Map<string, unknown>();
  keysByStore.set(store, keys);
  return keys;
}

/** A lock that reaches no further than this realm. */
async function takeTurn(name: string, work: () => Promise<void>): Promise<void> {
  const turn = (queues.get(name) ?? Promise.resolve()).then(work);
  queues.set(name, turn);
  await turn;
  if (queues.get(name) === turn) queues.delete(name);
}

/** Blank, so that it can be opened within a click, before the address to visit is known. */
export const openPopup = (): Window | null =>
  window.open("about:blank", "_blank", "popup,width=520,height=720");

/** Without a store of the app's, credentials are kept by a browser if `persist` is set, and else in memory. */
export function platform(custom: CredentialStore | undefined, persist: boolean): Platform {
  const given = typeof custom === "object" ? custom : undefined;
  const shared: Shelf | undefined = given ?? (persist ? browserShelf() : undefined);
  const store: Shelf = shared ?? new Map<string, unknown>();
  const exclusively = async (name: string, work: () => Promise<void>) => {
    if (store.lock) return store.lock(name, work);
    const locks = shared && globalThis.navigator?.locks;
    if (!locks) return takeTurn(name, work);
    // A sandboxed frame has Web Locks and may not use them.
    return locks.request(`mcp-wasm-client ${name}`, work).catch(() => takeTurn(name, work));
  };
  return {
    store,
    keys: (shared && browserShelf()) ?? keysInMemory(store),
    shared: shared !== undefined,
    lock: (name) =>
      new Promise((granted, failed) => {
        exclusively(name, () => new Promise((release) => granted(release))).catch(failed);
      }),
    openPopup,
  };
}
