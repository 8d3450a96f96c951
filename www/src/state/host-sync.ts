// Keeps the host's servers as the setups say.
import { effect, signal, untracked } from "@preact/signals";
import { closeApps } from "./apps.js";
import { runningCalls } from "./calls.js";
import { forgetExplored, forgetResults } from "./explored.js";
import type { RemoteConfig } from "./saved-servers.js";
import { host, hostConfigOf, hostSetups, refresh } from "./servers.js";
import { onSettingsChange } from "./settings.js";
import { readSetups, refreshSetups, type ServerSetup, setups } from "./setups.js";
import { authOf, sharesSignIn, signInChanges } from "./sign-in.js";

/** The servers whose new settings wait for a call that is running, which a new connection would end. */
export const postponed = signal<string[]>([]);

/** By server, what tells its current sign-in from any other. */
export const signInIds = signal<ReadonlyMap<string, string | undefined>>(new Map());

export function followSetups() {
  refreshSetups();
  effect(() => {
    const [wanted, busy] = [setups.value, busyServers()];
    untracked(() => applyAll(wanted, busy));
  });
  effect(() => {
    signInChanges.value;
    for (const [name, setup] of setups.value) followAccount(name, setup);
  });
  onSettingsChange(async () => {
    const next = readSetups();
    const going = [...setups.value].filter(([name, old]) => !stays(old, next.get(name)));
    await closeApps(going.map(([name]) => name));
    refreshSetups();
  });
}

/** Whether it is still the same server, and on. */
export const stays = (before: ServerSetup, after: ServerSetup | undefined) =>
  after?.config.url === before.config.url && !after.config.disabled;

/** Those that have been sent a call, and not answered it. */
export const busyServers = () =>
  new Set(runningCalls.value.filter(({ sent }) => sent).map(({ state }) => state.peek().server));

function applyAll(wanted: ReadonlyMap<string, ServerSetup>, busy: Set<string | undefined>) {
  for (const name of hostSetups.keys()) if (!wanted.has(name)) remove(name);
  const waiting: string[] = [];
  for (const [name, setup] of wanted) {
    if (hostSetups.get(name) === setup || applySwitches(name, setup)) hostSetups.set(name, setup);
    else if (busy.has(name) && !setup.config.disabled) waiting.push(name);
    else replace(name, setup);
  }
  postponed.value = waiting;
  refresh();
}

function remove(name: string) {
  hostSetups.delete(name);
  host.removeServer(name);
  forgetExplored(name);
}

function replace(name: string, setup: ServerSetup) {
  const old = hostSetups.get(name)?.config;
  hostSetups.set(name, setup);
  if (old?.url !== setup.config.url) forgetExplored(name);
  else if (!same(old.headers ?? {}, setup.config.headers ?? {})) forgetResults(name);
  host.addServer(name, setup.config);
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** A change of switches keeps the connection, and the calls on it. Returns whether that was all that changed. */
function applySwitches(name: string, setup: ServerSetup): boolean {
  const [old, from, to] = [hostSetups.get(name), hostConfigOf(name), setup.config];
  if (!old || from?.url !== to.url) return false;
  if (Boolean(from.disabled) !== Boolean(to.disabled)) host.setServerEnabled(name, !to.disabled);
  const [wereOff, areOff] = [new Set(from.excludeTools), new Set(to.excludeTools)];
  for (const tool of new Set([...wereOff, ...areOff])) {
    if (wereOff.has(tool) !== areOff.has(tool)) host.setToolEnabled(name, tool, wereOff.has(tool));
  }
  return old.relayed === setup.relayed && sharesSignIn(old, setup) && isEquivalent(hostConfigOf(name), to);
}

function isEquivalent(a: RemoteConfig | undefined, b: RemoteConfig): boolean {
  const essence = ({ url, headers = {}, timeout, disabled = false, ...tools }: RemoteConfig) => [
    [url, headers, timeout, disabled],
    [tools.includeTools?.toSorted(), tools.excludeTools?.toSorted() ?? []],
  ];
  return a !== undefined && same(essence(a), essence(b));
}

/** What one account typed and got is not for the next. */
async function followAccount(name: string, setup: ServerSetup) {
  const id = await authOf(setup)
    .signInId(setup.config.url)
    .catch(() => undefined);
  const before = signInIds.peek().get(name);
  if (id === before) return;
  if (before !== undefined) forgetExplored(name);
  signInIds.value = new Map(signInIds.peek()).set(name, id);
}
