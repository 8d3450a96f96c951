// The servers that the user has set up: the stored ones, and over them what only this tab knows.
import { signal } from "@preact/signals";
import type { RemoteServer } from "mcp-wasm-client/host";
import { maskUrl, mayHoldSecret } from "../secrets.js";
import { readServers, type SavedServer, writeServer } from "./saved-servers.js";

export interface ServerSetup extends SavedServer {
  /** Whether its address and headers are stored as they are. */
  storesKeys: boolean;
  /** The address and headers that a reload would find. Without them, it finds no such server. */
  stored?: RemoteServer;
}

export const setups = signal<ReadonlyMap<string, ServerSetup>>(new Map());

const unstoredServers = new Map<string, ServerSetup>();
/** The address and headers that this tab uses for a server which is stored without its keys. */
const unstoredKeys = new Map<string, RemoteServer>();

export const accessOf = ({ url, headers }: RemoteServer): RemoteServer => ({ url, headers });

/** The setups by what is stored at this moment, of which another tab's event may not have told yet. */
export function readSetups(): Map<string, ServerSetup> {
  const stored = [...readServers()].map(([name, server]): [string, ServerSetup] => {
    const keys = unstoredKeys.get(name);
    const config = { ...server.config, ...keys };
    return [name, { ...server, config, storesKeys: !keys, stored: accessOf(server.config) }];
  });
  return new Map([...stored, ...unstoredServers]);
}

export function refreshSetups() {
  const current = readSetups();
  for (const name of unstoredKeys.keys()) if (!current.has(name)) unstoredKeys.delete(name);
  setups.value = current;
}

/** Adds a server, or replaces the one of that name. */
export function putSetup(name: string, setup: ServerSetup) {
  const access = setup.storesKeys ? accessOf(setup.config) : setup.stored;
  if (!access) forget(name);
  unstoredServers.delete(name);
  unstoredKeys.delete(name);
  const isStored = access && writeServer(name, { ...setup, config: { ...setup.config, ...access } });
  if (!isStored) unstoredServers.set(name, { ...setup, stored: undefined });
  else if (!setup.storesKeys) unstoredKeys.set(name, accessOf(setup.config));
  refreshSetups();
}

export function dropSetup(name: string) {
  forget(name);
  refreshSetups();
}

/** Another tab may have stored a server of its own under the name of one that only this tab has. */
function forget(name: string) {
  if (!unstoredServers.delete(name) && readServers().has(name)) writeServer(name, undefined);
}

export const storesSecret = (setup: ServerSetup) => setup.storesKeys && mayHoldSecret(setup.config);

/** `setup` with another address or headers. Without `storesKeys`, a stored server stays stored, but with no key. */
export function withAccess(setup: ServerSetup, access: RemoteServer, storesKeys: boolean): ServerSetup {
  const url = setup.stored && [access.url, setup.stored.url].find((url) => maskUrl(url) === url);
  // Headers that are stored beside this tab's own are another tab's.
  const stored = url ? { url, headers: setup.storesKeys ? undefined : setup.stored?.headers } : undefined;
  return { ...setup, config: { ...setup.config, ...access }, storesKeys, stored };
}

/** `wanted`, with a number if that name is taken. */
export function freeName(wanted: string, taken: { has(name: string): boolean } = readSetups()): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  return name;
}
