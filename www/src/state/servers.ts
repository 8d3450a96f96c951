// The host, and its state as signals.
import { computed, signal } from "@preact/signals";
import { type CatalogueEntry, createHost, type Host, type ServerState } from "mcp-wasm-client/host";
import { askApproval } from "./approval.js";
import { admitApps } from "./apps.js";
import { findRunning } from "./calls.js";
import { clientOptions } from "./client-options.js";
import { catalogueCache } from "./database.js";
import { configOf } from "./saved-servers.js";
import type { ServerSetup } from "./setups.js";
import { recordStatus, recordWarning } from "./traffic.js";

/** The package offers skills through a server of its own. It is the model's, and is neither shown nor stored. */
export const SKILLS_SERVER = "server-skills";

export let host: Host;
/** Resolves once the model's tools include those for skills, or cannot. */
export let skillsOffered: Promise<void>;

const allServers = signal<readonly ServerState[]>([]);
export const servers = computed(() => allServers.value.filter(({ name }) => name !== SKILLS_SERVER));
export const catalogue = signal<CatalogueEntry[]>([]);
export const offeredTools = computed(() =>
  catalogue.value.filter(({ enabled, forModel }) => enabled && forModel),
);

/** The setup that the host was last given for each server. */
export const hostSetups = new Map<string, ServerSetup>();

export async function startHost() {
  host = await createHost({
    servers: {},
    // Pressing Run on a form is consent enough.
    approve: (call, context) =>
      context.origin === "user" || askApproval(call, context, findRunning(call.server, context.id)),
    cache: catalogueCache,
    clientOptions: (name) =>
      name === SKILLS_SERVER ? {} : clientOptions(name, hostSetups.get(name) as ServerSetup),
  });
  host.on("status", (server) => {
    if (server.name !== SKILLS_SERVER) recordStatus(server);
    refresh();
  });
  host.on("removed", refresh);
  host.on("toolsChanged", refresh);
  host.on("audit", refresh);
  host.on("warning", ({ server, error }) => recordWarning(server ?? "", error));
  skillsOffered = offerSkills().catch((error) => recordWarning(SKILLS_SERVER, error));
}

/** Its module loads apart, so that the page does not wait for it. */
async function offerSkills() {
  const skills = await import("mcp-wasm-client/skills");
  const onWarning = ({ server, error }: { server: string; error: unknown }) => recordWarning(server, error);
  await skills.offerSkills(host, {
    name: SKILLS_SERVER,
    approve: (request, context) =>
      askApproval(request, context, findRunning(SKILLS_SERVER, Object(context).id)),
    onWarning,
  });
}

/** Brings the signals up to date with the host. */
export function refresh() {
  allServers.value = host.servers();
  catalogue.value = host.catalogue().filter(({ server }) => server !== SKILLS_SERVER);
  admitApps(servers.value);
}

export function hostConfigOf(name: string) {
  const server = host.servers().find((candidate) => candidate.name === name);
  return server && configOf(server);
}
