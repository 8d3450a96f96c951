// The host, its state as signals, and the changes that the user or another tab makes to its servers.
import { computed, signal } from "@preact/signals";
import { type CatalogueEntry, createHost, type Host, type ServerState } from "mcp-wasm-client/host";
import { askApproval } from "./approval.js";
import { auth, clientOptions } from "./client-options.js";
import { catalogueCache } from "./database.js";
import { type RemoteConfig, readServers, type ServerSetup, writeServer } from "./saved-servers.js";
import { onSettingsChange } from "./settings.js";
import { recordStatus, recordWarning } from "./traffic.js";
import { offerUndo } from "./view.js";

/** The package offers skills through a server of its own. It is the model's, and is neither shown nor stored. */
const SKILLS_SERVER = "server-skills";

export let host: Host;
/** Resolves once the model's tools include those for skills, or cannot. */
export let skillsOffered: Promise<void>;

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
    // Pressing Run on a form is consent enough.
    approve: (call, context) => context.origin === "user" || askApproval(call, context),
    cache: catalogueCache,
    clientOptions: (name) =>
      name === SKILLS_SERVER ? {} : clientOptions(name, setupOf(name) as ServerSetup),
  });
  host.on("status", (server) => {
    if (server.name !== SKILLS_SERVER) recordStatus(server);
    refresh();
  });
  host.on("removed", refresh);
  host.on("toolsChanged", refresh);
  host.on("audit", refresh);
  host.on("warning", ({ server, error }) => recordWarning(server ?? "", error));
  followStored();
  onSettingsChange(followStored);
  skillsOffered = offerSkills().catch((error) => recordWarning(SKILLS_SERVER, error));
  addEventListener("pagehide", ({ persisted }) => persisted || host.close());
}

/** Its module loads apart, so that the page does not wait for it. */
async function offerSkills() {
  const skills = await import("mcp-wasm-client/skills");
  const onWarning = ({ server, error }: { server: string; error: unknown }) => recordWarning(server, error);
  await skills.offerSkills(host, { name: SKILLS_SERVER, approve: askApproval, onWarning });
}

function refresh() {
  servers.value = host.servers().filter(({ name }) => name !== SKILLS_SERVER);
  catalogue.value = host.catalogue().filter(({ server }) => server !== SKILLS_SERVER);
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
