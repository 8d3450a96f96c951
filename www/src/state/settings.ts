// What survives a reload.
import { signal } from "@preact/signals";
import type { ServerConfig, ServerSettings } from "mcp-wasm-client/host";
import { type ModelSettings, PROVIDERS } from "../models/providers.js";
import { messageOf } from "../text.js";

const KEY = "mcp-chat";
const VERSION = 1;

interface Settings {
  version: typeof VERSION;
  servers: [name: string, config: ServerConfig][];
  /** Only the switches: an example's address can change at each start. */
  examples: [name: string, settings: ServerSettings][];
  model?: ModelSettings;
}

const EMPTY: Settings = { version: VERSION, servers: [], examples: [] };

/** Why settings are not being saved. */
export const storageProblem = signal("");

const isEntries = (list: unknown) =>
  Array.isArray(list) && list.every((entry) => typeof entry?.[0] === "string" && entry[1] instanceof Object);

function stored(): Settings {
  const settings: Settings = JSON.parse(localStorage.getItem(KEY) ?? JSON.stringify(EMPTY));
  if (settings?.version !== VERSION) throw new Error("They were saved by another version of this page.");
  const { servers, examples, model } = settings;
  if (!isEntries(servers) || !isEntries(examples) || (model && !Object.hasOwn(PROVIDERS, model.provider))) {
    throw new Error("They are damaged.");
  }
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

/** Starts from what is stored now, which keeps other tabs' changes and never overwrites what it cannot read. */
export function changeSettings(change: (settings: Settings) => Partial<Settings>) {
  reporting(() => {
    const settings = stored();
    localStorage.setItem(KEY, JSON.stringify({ ...settings, ...change(settings) }));
  });
}

export function resetSettings() {
  localStorage.removeItem(KEY);
  location.reload();
}
