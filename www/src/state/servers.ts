// The host, and its state as signals.
import { computed, signal } from "@preact/signals";
import { type CatalogueEntry, createHost, type Host, type ServerState } from "mcp-wasm-client/host";
import { approveTool, type PendingCall, type PendingCallContext } from "mcp-wasm-client/ui";
import { admitApps } from "./apps.js";
import { findRunning } from "./calls.js";
import { clientOptions } from "./client-options.js";
import { catalogueCache } from "./database.js";
import { configOf } from "./saved-servers.js";
import type { ServerSetup } from "./setups.js";
import { recordStatus, recordWarning } from "./traffic.js";

/** The package offers skills through a server of its own. */
export const SKILLS_SERVER = "server-skills";

export let host: Host;
/** Resolves once the model's tools include those for skills, or cannot. */
export let skillsOffered: Promise<void>;

/** The user's. Those of the page's own functions, for skills and scripts, are the model's alone. */
export const servers = signal<readonly ServerState[]>([]);
export const catalogue = signal<CatalogueEntry[]>([]);
export const offeredTools = computed(() =>
  catalogue.value.filter(({ enabled, forModel }) => enabled && forModel),
);

/** The setup that the host was last given for each server. */
export const hostSetups = new Map<string, ServerSetup>();

/** `server` runs the call. An app's call has no card, and is no part of a turn that could be stopped. */
const askApproval = (request: PendingCall, context: PendingCallContext & { id: string }, server: string) =>
  approveTool(request, { ...context, onStop: findRunning(server, context.id)?.stopTurn });

export async function startHost() {
  host = await createHost({
    servers: {},
    // Pressing Run on a form is consent enough.
    approve: (call, context) => context.origin === "user" || askApproval(call, context, call.server),
    cache: catalogueCache,
    clientOptions(name) {
      const setup = hostSetups.get(name);
      return setup ? clientOptions(name, setup) : {};
    },
  });
  host.on("status", (server) => {
    if (hostSetups.has(server.name)) recordStatus(server);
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
    approve: (request, context) => askApproval(request, context, SKILLS_SERVER),
    onWarning,
  });
}

/** Brings the signals up to date with the host. */
export function refresh() {
  servers.value = host.servers().filter(({ name }) => hostSetups.has(name));
  catalogue.value = host.catalogue().filter(({ server }) => hostSetups.has(server));
  admitApps(servers.value);
}

export function hostConfigOf(name: string) {
  const server = host.servers().find((candidate) => candidate.name === name);
  return server && configOf(server);
}
