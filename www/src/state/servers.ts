// The host, its state as signals, and the changes that the user or another tab makes to its servers.
import { computed, signal } from "@preact/signals";
import {
  type CatalogueEntry,
  createHost,
  type Host,
  type HostOptions,
  type ServerState,
} from "mcp-wasm-client/host";
import { approveTool } from "mcp-wasm-client/ui";
import { auth, clientOptions } from "./client-options.js";
import { catalogueCache } from "./database.js";
import { runningTurn } from "./running-turn.js";
import { type RemoteConfig, readServers, type ServerSetup, writeServer } from "./saved-servers.js";
import { onSettingsChange } from "./settings.js";
import { recordStatus, recordWarning, watchTraffic } from "./traffic.js";
import { offerUndo } from "./view.js";

export let host: Host;

export const servers = signal<readonly ServerState[]>([]);
export const catalogue = signal<CatalogueEntry[]>([]);
export const offeredTools = computed(() =>
  catalogue.value.filter(({ enabled, forModel }) => enabled && forModel),
);

/** Servers whose config may hold a secret that the user did not ask to store. */
export const unsaved = new Set<string>();
const relayed = new Set<string>();
/** The stored servers, as this tab last read or wrote them. */
let lastStored = new Map<string, ServerSetup>();

export async function startHost() {
  host = await createHost({
    servers: {},
    approve,
    cache: catalogueCache,
    clientOptions: (name) => clientOptions(name, setupOf(name) as ServerSetup),
  });
  host.on("status", (server) => {
    watchTraffic(server.name, host.client(server.name));
    recordStatus(server);
    refresh();
  });
  host.on("removed", refresh);
  host.on("toolsChanged", refresh);
  host.on("audit", refresh);
  host.on("warning", ({ server, error }) => recordWarning(server ?? "", error));
  followStored();
  onSettingsChange(followStored);
  addEventListener("pagehide", ({ persisted }) => persisted || host.close());
}

const approve: HostOptions["approve"] = (call, context) => {
  // Pressing Run on a form is consent enough.
  if (context.origin === "user") return true;
  const onStop = context.origin === "model" ? () => runningTurn.value?.abort() : undefined;
  return approveTool(call, { ...context, onStop });
};

function refresh() {
  servers.value = host.servers();
  catalogue.value = host.catalogue();
}

/** This page adds no other kind. */
export const configOf = (server: ServerState) => server.config as RemoteConfig;

export function setupOf(name: string): ServerSetup | undefined {
  const server = host.servers().find((candidate) => candidate.name === name);
  return server && { config: configOf(server), relayed: relayed.has(name) };
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Takes over what other tabs have stored. Each change starts with this, in case their event is late. */
function followStored() {
  const before = lastStored;
  lastStored = readServers();
  for (const name of new Set([...before.keys(), ...lastStored.keys()])) {
    const setup = lastStored.get(name);
    if (!unsaved.has(name) && !same(before.get(name), setup)) apply(name, setup);
  }
}

/** Makes the host match `setup`. A change of switches alone keeps the connection, and the calls on it. */
function apply(name: string, setup: ServerSetup | undefined) {
  const current = setupOf(name);
  if (setup?.relayed) relayed.add(name);
  else relayed.delete(name);
  if (current && setup) applySwitches(name, current.config, setup.config);
  if (setup && !(current?.relayed === setup.relayed && isEquivalent(setupOf(name)?.config, setup.config))) {
    host.addServer(name, setup.config);
  }
  if (current && !setup) host.removeServer(name);
  refresh();
}

function applySwitches(name: string, from: RemoteConfig, to: RemoteConfig) {
  if (from.url !== to.url) return;
  if (Boolean(from.disabled) !== Boolean(to.disabled)) host.setServerEnabled(name, !to.disabled);
  const [wereOff, areOff] = [new Set(from.excludeTools), new Set(to.excludeTools)];
  for (const tool of new Set([...wereOff, ...areOff])) {
    if (wereOff.has(tool) !== areOff.has(tool)) host.setToolEnabled(name, tool, wereOff.has(tool));
  }
}

function isEquivalent(a: RemoteConfig | undefined, b: RemoteConfig): boolean {
  const essence = ({ url, headers = {}, timeout, disabled = false, ...tools }: RemoteConfig) => [
    [url, headers, timeout, disabled],
    [tools.includeTools?.toSorted(), tools.excludeTools?.toSorted() ?? []],
  ];
  return a !== undefined && same(essence(a), essence(b));
}

function store(name: string, setup: ServerSetup | undefined) {
  writeServer(name, setup);
  lastStored = readServers();
}

/** `wanted`, with a number if that name is taken. */
export function freeName(wanted: string): string {
  followStored();
  let name = wanted;
  for (let number = 2; setupOf(name); number++) name = `${wanted}-${number}`;
  return name;
}

/** Adds a server, or replaces the one of that name. */
export function putServer(name: string, setup: ServerSetup, { remember }: { remember: boolean }) {
  followStored();
  if (remember || !unsaved.has(name)) store(name, remember ? setup : undefined);
  if (remember) unsaved.delete(name);
  else unsaved.add(name);
  apply(name, setup);
}

/** Forgets a server, but not its sign-in. */
export function dropServer(name: string) {
  followStored();
  if (!unsaved.delete(name)) store(name, undefined);
  apply(name, undefined);
}

/** Ends the sign-in to an address that no server has any more. */
export function releaseSignIn(name: string, url: string) {
  if (host.servers().some((server) => configOf(server).url === url)) return;
  auth.signOut(url).catch((error) => recordWarning(name, error));
}

export function removeServer(name: string) {
  const setup = setupOf(name);
  if (!setup) return;
  const remember = !unsaved.has(name);
  dropServer(name);
  releaseSignIn(name, setup.config.url);
  offerUndo(`${name} was removed.`, () => putServer(freeName(name), setup, { remember }));
}

/** Makes a change through the host, and stores its outcome. */
function changeSwitch(name: string, change: () => void) {
  followStored();
  if (!setupOf(name)) return;
  change();
  if (!unsaved.has(name)) store(name, setupOf(name));
  refresh();
}

export const setServerEnabled = (name: string, enabled: boolean) =>
  changeSwitch(name, () => host.setServerEnabled(name, enabled));

export const setToolEnabled = ({ server, tool }: CatalogueEntry, enabled: boolean) =>
  changeSwitch(server, () => host.setToolEnabled(server, tool.name, enabled));

export function forgetApproval({ server, tool }: CatalogueEntry) {
  host.forgetApproval(server, tool.name);
  refresh();
}
