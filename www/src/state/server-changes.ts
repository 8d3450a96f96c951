// The changes that the user, or another tab, makes to the servers.
import type { CatalogueEntry } from "mcp-wasm-client/host";
import { mayHoldSecret } from "../secrets.js";
import { closeApps } from "./apps.js";
import { auth } from "./client-options.js";
import { configOf, type RemoteConfig, readServers, type ServerSetup, writeServer } from "./saved-servers.js";
import { host, refresh, relayed, setupOf } from "./servers.js";
import { onSettingsChange } from "./settings.js";
import { recordWarning } from "./traffic.js";
import { offerUndo } from "./view.js";

/** Servers whose config may hold a secret that the user did not ask to store. */
export const unsaved = new Set<string>();
/** The stored servers, as this tab last read or wrote them. */
let lastStored = new Map<string, ServerSetup>();

/** Gives the host the stored servers, now and whenever another tab changes them. */
export function followSettings() {
  followStored();
  onSettingsChange(async () => {
    const stored = readServers();
    const going = [...lastStored].filter(
      ([name, old]) => !unsaved.has(name) && !stays(old, stored.get(name)),
    );
    await closeApps(going.map(([name]) => name));
    followStored();
    refresh();
  });
}

/** Whether it is still the same server, and on. */
const stays = (before: ServerSetup, after: ServerSetup | undefined) =>
  after?.config.url === before.config.url && !after.config.disabled;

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

export function storesSecret(name: string): boolean {
  const setup = setupOf(name);
  return setup !== undefined && mayHoldSecret(setup.config) && !unsaved.has(name);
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
function dropServer(name: string) {
  followStored();
  if (!unsaved.delete(name)) store(name, undefined);
  apply(name, undefined);
}

/** Ends the sign-in to an address that no server has any more. */
function releaseSignIn(name: string, url: string) {
  if (host.servers().some((server) => configOf(server).url === url)) return;
  auth.signOut(url).catch((error) => recordWarning(name, error));
}

export async function editServer(
  oldName: string,
  name: string,
  setup: ServerSetup,
  options: { remember: boolean },
) {
  const old = setupOf(oldName) ?? setup;
  if (name !== oldName || !stays(old, setup)) await closeApps([oldName]);
  if (name !== oldName) dropServer(oldName);
  putServer(name, setup, options);
  releaseSignIn(name, old.config.url);
}

export async function signOut(name: string, url: string) {
  await closeApps([name]);
  await auth.signOut(url);
}

export async function removeServer(name: string) {
  await closeApps([name]);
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

export async function setServerEnabled(name: string, enabled: boolean) {
  if (!enabled) await closeApps([name]);
  changeSwitch(name, () => host.setServerEnabled(name, enabled));
}

export const setToolEnabled = ({ server, tool }: CatalogueEntry, enabled: boolean) =>
  changeSwitch(server, () => host.setToolEnabled(server, tool.name, enabled));

export function forgetApproval({ server, tool }: CatalogueEntry) {
  host.forgetApproval(server, tool.name);
  refresh();
}
