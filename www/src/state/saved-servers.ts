// The servers in the settings, the examples among them.
import type { RemoteServer, ServerSettings, ServerState } from "mcp-wasm-client/host";
import { changeSettings, readSettings } from "./settings.js";
import { isExample, site } from "./site.js";

export type RemoteConfig = RemoteServer & ServerSettings;

/** This page adds no other kind. */
export const configOf = (server: ServerState) => server.config as RemoteConfig;

export interface ServerSetup {
  config: RemoteConfig;
  /** Whether the user chose to reach it through the relay. */
  relayed: boolean;
}

export function readServers(): Map<string, ServerSetup> {
  const settings = readSettings();
  const switches = new Map(settings.examples);
  const examples = Object.entries(site.examples).map(
    ([name, url]) => [name, { ...switches.get(name), url }] as const,
  );
  const own = settings.servers.filter(([name]) => !isExample(name));
  const setups = new Map<string, ServerSetup>();
  for (const [name, config] of [...examples, ...own]) {
    setups.set(name, { config, relayed: settings.relayed?.includes(name) === true });
  }
  return setups;
}

/** Stores one server, or without `setup` its removal. */
export function writeServer(name: string, setup: ServerSetup | undefined) {
  const list = isExample(name) ? "examples" : "servers";
  changeSettings((settings) => {
    const entries = new Map(settings[list]);
    if (setup) entries.set(name, setup.config);
    else entries.delete(name);
    const relayed = new Set(settings.relayed);
    if (setup?.relayed) relayed.add(name);
    else relayed.delete(name);
    return { [list]: [...entries], relayed: [...relayed] };
  });
}
