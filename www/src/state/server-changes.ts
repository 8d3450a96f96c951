// The changes that the user makes to the servers. Each starts from what is stored by then, so other tabs' stay.
import type { CatalogueEntry } from "mcp-wasm-client/host";
import { closeApps } from "./apps.js";
import { stays } from "./host-sync.js";
import { host, hostConfigOf, refresh } from "./servers.js";
import {
  dropSetup,
  freeName,
  putSetup,
  readSetups,
  refreshSetups,
  type ServerSetup,
  setups,
  storesSecret,
} from "./setups.js";
import { authOf, sharesSignIn } from "./sign-in.js";
import { recordWarning } from "./traffic.js";
import { offerUndo } from "./view.js";

export function changeServer(name: string, changes: Partial<ServerSetup>) {
  const setup = readSetups().get(name);
  if (setup) replaceServer(name, name, setup, { ...setup, ...changes });
}

function replaceServer(oldName: string, name: string, old: ServerSetup, setup: ServerSetup) {
  if (name !== oldName) dropSetup(oldName);
  putSetup(name, setup);
  releaseSignIn(name, old);
}

/** Ends a sign-in that no server uses any more. */
function releaseSignIn(name: string, old: ServerSetup) {
  if ([...setups.value.values()].some((setup) => sharesSignIn(setup, old))) return;
  authOf(old)
    .signOut(old.config.url)
    .catch((error) => recordWarning(name, error));
}

export async function editServer(oldName: string, name: string, old: ServerSetup, setup: ServerSetup) {
  if (name !== oldName || !stays(old, setup)) await closeApps([oldName]);
  replaceServer(oldName, name, old, setup);
  if (storesSecret(old) && !setup.storesKeys) {
    offerUndo(`The keys of ${name} are no longer stored.`, () => changeServer(name, { storesKeys: true }));
  }
}

export async function signOut(name: string, setup: ServerSetup) {
  await closeApps([name]);
  await authOf(setup).signOut(setup.config.url);
}

export async function removeServer(name: string) {
  await closeApps([name]);
  const setup = readSetups().get(name);
  if (!setup) return;
  dropSetup(name);
  releaseSignIn(name, setup);
  offerUndo(`${name} was removed.`, () => putSetup(freeName(name), setup));
}

/** Makes a change through the host, which knows how the filters combine, and stores its outcome. */
function changeSwitch(name: string, change: () => void) {
  refreshSetups();
  const setup = setups.value.get(name);
  if (!setup) return;
  change();
  const { disabled, includeTools, excludeTools } = hostConfigOf(name) ?? setup.config;
  putSetup(name, { ...setup, config: { ...setup.config, disabled, includeTools, excludeTools } });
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
