import { takeTurn } from "../../src/js/turns.js";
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
  /** A `Map` is memory. What any other store of the app's answers may depend on who is asking. */
  kind: "memory" | "origin" | "custom";
  /** In a browser, holds DPoP keys, which cannot be exported. */
  keys?: Shelf;
  /** Resolves, once `name` is held, to the function that releases it. */
  lock(name: string): Promise<() => void>;
}

let originShelf: Shelf | undefined;
/** Two store objects may be faces of one database, so these all wait in the lines of this one. */
const anyStore = {};

function browserShelf(): Shelf | undefined {
  if ("indexedDB" in globalThis) originShelf ??= indexedDbShelf(new Map());
  return originShelf;
}

/** A lock that reaches no further than this realm. */
function inTurn(store: object, name: string, work: () => Promise<void>): Promise<void> {
  const { served, leave } = takeTurn(store, name);
  return served.then(work).finally(leave);
}

/** Without a store of the app's, credentials are kept by a browser if `persist` is set, and else in memory. */
export function platform(custom: CredentialStore | undefined, persist: boolean): Platform {
  const lasting: Shelf | undefined = custom ?? (persist ? browserShelf() : undefined);
  const store: Shelf = lasting ?? new Map<string, unknown>();
  const isMemory = store.get === Map.prototype.get;
  const exclusively = async (name: string, work: () => Promise<void>) => {
    if (store.lock) return store.lock(name, work);
    if (isMemory) return inTurn(store, name, work);
    const inRealm = () => inTurn(anyStore, name, work);
    // A sandboxed frame has Web Locks and may not use them.
    return globalThis.navigator?.locks?.request(`mcp-wasm-client ${name}`, work).catch(inRealm) ?? inRealm();
  };
  return {
    store,
    kind: isMemory ? "memory" : custom ? "custom" : "origin",
    keys: lasting && browserShelf(),
    lock: (name) =>
      new Promise((granted, failed) => {
        exclusively(name, () => new Promise((release) => granted(release))).catch(failed);
      }),
  };
}
