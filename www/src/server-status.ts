// Where a server stands, in a user's words.
import type { ServerState, ServerStatus } from "mcp-wasm-client/host";
import { explain } from "./failures.js";
import { hasKey, mayHaveKeyInUrl } from "./secrets.js";
import { configOf } from "./state/saved-servers.js";

const LABELS: Record<ServerStatus, string> = {
  idle: "Starts when needed",
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  "needs-auth": "Sign-in needed",
  failed: "Failed",
  disabled: "Off",
};

const KEY_REFUSED = { label: "Key refused", reason: "The server did not accept its key." };
const MAYBE_KEY_REFUSED = {
  label: "Access refused",
  reason: "Either its address holds a wrong key, or the server wants you to sign in.",
};

/** A server refuses a wrong key just as it asks for sign-in, so only its config can tell the two apart. */
export function keyRefusalOf(server: ServerState) {
  if (server.status !== "needs-auth") return undefined;
  if (hasKey(configOf(server))) return KEY_REFUSED;
  return mayHaveKeyInUrl(configOf(server)) ? MAYBE_KEY_REFUSED : undefined;
}

export const statusLabel = (server: ServerState): string =>
  keyRefusalOf(server)?.label ?? LABELS[server.status];

/** Why a server is not connected. */
export function troubleOf(server: ServerState): string {
  if (server.status === "needs-auth") return keyRefusalOf(server)?.reason ?? "Sign in on its card.";
  return server.error ? explain(server.error) : "The server has stopped answering.";
}
