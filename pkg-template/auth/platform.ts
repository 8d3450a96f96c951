import { indexedDbShelf, LEASE_MS } from "./indexed-db.js";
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

/** The last turn that was asked for, by the lock's name. */
type Turns = Map<string, Promise<void>>;

let originShelf: Shelf | undefined;
const turnsByMap = /* @__PURE__ */ new WeakMap<object, Turns>();
/** Two store objects may be faces of one database. */
const commonTurns: Turns = /* @__PURE__ */ new Map();

function browserShelf(): Shelf | undefined {
  if ("indexedDB" in globalThis) originShelf ??= indexedDbShelf(new Map());
  return originShelf;
}

function turnsFor(map: object): Turns {
  const turns = turnsByMap.get(map) ?? new Map();
  turnsByMap.set(map, turns);
  return turns;
}

/** In workerd, a turn whose request has ended is never given up. */
function afterTurn(previous: Promise<void> | undefined): Promise<void> {
  if (!previous) return Promise.resolve();
  return new Promise((resolve) => {
    const lease = setTimeout(resolve, LEASE_MS);
    previous.then(resolve).then(() => clearTimeout(lease));
  });
}

/** A lock that reaches no further than this realm. */
async function takeTurn(turns: Turns, name: string, work: () => Promise<void>): Promise<void> {
  const turn = afterTurn(turns.get(name)).then(work);
  turns.set(name, turn);
  await turn;
  if (turns.get(name) === turn) turns.delete(name);
}

/** Without a store of the app's, credentials are kept by a browser if `persist` is set, and else in memory. */
export function platform(custom: CredentialStore | undefined, persist: boolean): Platform {
  const lasting: Shelf | undefined = custom ?? (persist ? browserShelf() : undefined);
  const store: Shelf = lasting ?? new Map<string, unknown>();
  const isMemory = store.get === Map.prototype.get;
  const exclusively = async (name: string, work: () => Promise<void>) => {
    if (store.lock) return store.lock(name, work);
    if (isMemory) return takeTurn(turnsFor(store), name, work);
    const inRealm = () => takeTurn(commonTurns, name, work);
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
