// What survives a reload.
import { signal } from "@preact/signals";
import type { RemoteServer, ServerSettings } from "mcp-wasm-client/host";
import { type ModelSettings, PROVIDERS } from "../models/providers.js";
import { messageOf } from "../text.js";

const KEY = "mcp-chat";
const VERSION = 1;

interface Settings {
  version: typeof VERSION;
  servers: [name: string, config: RemoteServer & ServerSettings][];
  /** Only the switches: an example's address can change at each start. */
  examples: [name: string, settings: ServerSettings][];
  /** The servers that are reached through the relay. */
  relayed?: string[];
  /** For servers whose sign-in takes only apps that were registered by hand. */
  clientIds?: [name: string, clientId: string][];
  model?: ModelSettings;
  /** Whether the model may run scripts. */
  scripts?: boolean;
}

const EMPTY: Settings = { version: VERSION, servers: [], examples: [] };

/** Why settings are not being saved. */
export const storageProblem = signal("");

const isEntries = (list: unknown) =>
  Array.isArray(list) && list.every((entry) => typeof entry?.[0] === "string" && entry[1] instanceof Object);

const isModel = ({ provider, baseUrl }: ModelSettings) =>
  Object.hasOwn(PROVIDERS, provider) && typeof baseUrl === "string";

function stored(): Settings {
  const settings: Settings = JSON.parse(localStorage.getItem(KEY) ?? JSON.stringify(EMPTY));
  if (settings?.version !== VERSION) throw new Error("They were saved by another version of this page.");
  const { servers, examples, relayed = [], clientIds = [], model } = settings;
  const hasLists =
    isEntries(servers) &&
    isEntries(examples) &&
    [relayed, clientIds].every(Array.isArray) &&
    clientIds.every(Array.isArray);
  const hasUrls = hasLists && servers.every(([, { url }]) => typeof url === "string");
  if (!hasUrls || (model && !isModel(model))) throw new Error("They are damaged.");
  return settings;
}

function reporting<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    storageProblem.value = `Your settings cannot be read or saved. ${messageOf(error)}`;
    return undefined;
  }
}

export const readSettings = (): Settings => reporting(stored) ?? EMPTY;

/**
 * Starts from what is stored now, which keeps other tabs' changes and never overwrites what it cannot read.
 * Returns whether it could be stored.
 */
export const changeSettings = (change: (settings: Settings) => Partial<Settings>): boolean =>
  reporting(() => {
    const settings = stored();
    localStorage.setItem(KEY, JSON.stringify({ ...settings, ...change(settings) }));
    return true;
  }) ?? false;

/** Calls `listener` when another tab has changed the settings. */
export function onSettingsChange(listener: () => void) {
  addEventListener("storage", ({ key }) => (key === KEY || key === null) && listener());
}

export function resetSettings() {
  localStorage.removeItem(KEY);
  location.reload();
}
