// The host, and its state as signals.
import { signal } from "@preact/signals";
import type { ClientOptions } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import {
  type CatalogueEntry,
  createHost,
  type Host,
  type ServerConfig,
  type ServerState,
} from "mcp-wasm-client/host";
import {
  APPS_EXTENSION,
  approveTool,
  confirmUrl,
  type Generate,
  reviewSampling,
  showForm,
} from "mcp-wasm-client/ui";
import { loadProvider } from "../models/providers.js";
import { model } from "./model.js";
import { changeSettings, readSettings } from "./settings.js";
import { recordWarning, watchTraffic } from "./traffic.js";

/** config.json, beside the page. */
export let site: { examples: Record<string, string>; sandboxUrl: string };
export let host: Host;

export const auth = oauth({
  redirectUri: new URL("callback.html", location.href).href,
  clientName: "MCP Chat",
});
export const servers = signal<readonly ServerState[]>([]);
export const catalogue = signal<CatalogueEntry[]>([]);

/** Servers whose config may hold a secret that the user did not ask to store. */
export const unsaved = new Set<string>();

export const isExample = (name: string) => Object.hasOwn(site.examples, name);

export async function startHost() {
  site = await (await fetch("config.json")).json();
  host = await createHost({
    servers: {},
    // Pressing Run on a form is consent enough.
    approve: (call, context) => context.origin === "user" || approveTool(call, context),
    clientOptions,
  });
  host.on("status", ({ name }) => {
    watchTraffic(name, host.client(name));
    refresh();
  });
  host.on("removed", refresh);
  host.on("toolsChanged", refresh);
  host.on("audit", refresh);
  host.on("warning", ({ server, error }) => recordWarning(server ?? "", error));

  const settings = readSettings();
  const switches = new Map(settings.examples);
  for (const [name, url] of Object.entries(site.examples))
    host.addServer(name, { ...switches.get(name), url });
  for (const [name, config] of settings.servers) if (!isExample(name)) host.addServer(name, config);
  addEventListener("pagehide", ({ persisted }) => persisted || host.close());
}

function clientOptions(name: string): ClientOptions {
  return {
    clientInfo: { name: "mcp-chat", title: "MCP Chat", version: "1.0.0" },
    auth,
    extensions: APPS_EXTENSION,
    onElicitForm: (request, context) => showForm(request, { ...context, name }),
    onElicitUrl: (request, context) => confirmUrl(request, { ...context, name }),
    onSampling(request, context) {
      const settings = model.value;
      const generate: Generate | undefined =
        settings && (async (edited, { signal }) => (await loadProvider(settings)).sample(edited, signal));
      return reviewSampling(request, { ...context, name, generate });
    },
  };
}

function refresh() {
  servers.value = host.servers();
  catalogue.value = host.catalogue();
}

/** Stores one server as it is now, or its removal. */
function save(name: string) {
  refresh();
  if (unsaved.has(name)) return;
  const config = host.servers().find((server) => server.name === name)?.config;
  const list = isExample(name) ? "examples" : "servers";
  changeSettings((settings) => {
    const entries = new Map(settings[list]);
    if (config) entries.set(name, config);
    else entries.delete(name);
    return { [list]: [...entries] };
  });
}

/** Never replaces a server: a name that is taken gets a number. */
export function addServer(wanted: string, config: ServerConfig, { remember }: { remember: boolean }) {
  const taken = new Set([
    ...host.servers().map(({ name }) => name),
    ...readSettings().servers.map(([name]) => name),
  ]);
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  if (!remember) unsaved.add(name);
  host.addServer(name, config);
  save(name);
}

export async function removeServer({ name, config }: ServerState) {
  await host.removeServer(name);
  save(name);
  unsaved.delete(name);
  const url = urlOf(config);
  if (host.servers().some((other) => urlOf(other.config) === url)) return;
  await auth.signOut(url).catch((error) => recordWarning(name, error));
}

export function setServerEnabled(name: string, enabled: boolean) {
  host.setServerEnabled(name, enabled);
  save(name);
}

export function setToolEnabled({ server, tool }: CatalogueEntry, enabled: boolean) {
  host.setToolEnabled(server, tool.name, enabled);
  save(server);
}

export function forgetApproval({ server, tool }: CatalogueEntry) {
  host.forgetApproval(server, tool.name);
  refresh();
}

export const urlOf = (config: ServerConfig) => ("url" in config ? config.url : "");
