// The servers in the settings, the examples among them.
import type { RemoteServer, ServerSettings, ServerState } from "mcp-wasm-client/host";
import { changeSettings, readSettings } from "./settings.js";
import { isExample, site } from "./site.js";

export type RemoteConfig = RemoteServer & ServerSettings;

/** This page adds no other kind. */
export const configOf = (server: ServerState) => server.config as RemoteConfig;

export interface SavedServer {
  config: RemoteConfig;
  /** Whether the user chose to reach it through the relay. */
  relayed: boolean;
  clientId?: string;
}

export function readServers(): Map<string, SavedServer> {
  const settings = readSettings();
  const switches = new Map(settings.examples);
  const clientIds = new Map(settings.clientIds);
  const examples = Object.entries(site.examples).map(
    ([name, url]) => [name, { ...switches.get(name), url }] as const,
  );
  const own = settings.servers.filter(([name]) => !isExample(name));
  const servers = new Map<string, SavedServer>();
  for (const [name, config] of [...examples, ...own]) {
    const relayed = settings.relayed?.includes(name) === true;
    servers.set(name, { config, relayed, clientId: clientIds.get(name) });
  }
  return servers;
}

function withEntry<Value>(list: [string, Value][] | undefined, name: string, value: Value | undefined) {
  const entries = new Map(list);
  if (value) entries.set(name, value);
  else entries.delete(name);
  return [...entries];
}

/** Stores one server, or without `server` its removal. Returns whether it could. */
export function writeServer(name: string, server: SavedServer | undefined): boolean {
  const list = isExample(name) ? "examples" : "servers";
  return changeSettings((settings) => ({
    [list]: withEntry(settings[list], name, server?.config),
    relayed: [
      ...(settings.relayed ?? []).filter((other) => other !== name),
      ...(server?.relayed ? [name] : []),
    ],
    clientIds: withEntry(settings.clientIds, name, server?.clientId),
  }));
}
