// Where a server stands, in a user's words.
import type { ServerState, ServerStatus } from "mcp-wasm-client/host";
import { explain, obstacleIn } from "./failures.js";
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

const KEY_REFUSED = {
  label: "Key refused",
  reason: "The server did not accept its key.",
  remedy: "Change the key",
};
const MAYBE_KEY_REFUSED = {
  label: "Access refused",
  reason: "Either its address holds a wrong key, or the server wants you to sign in.",
  remedy: "Change the key",
};

/** A server that has a sign-in refuses a wrong key just as it asks for that, so only its config tells them apart. */
export function keyRefusalOf(server: ServerState) {
  const config = configOf(server);
  if (obstacleIn(server.error) === "no-oauth") {
    const keyNeeded = { label: "Key needed", reason: explain(server.error), remedy: "Add a key" };
    return hasKey(config) || mayHaveKeyInUrl(config) ? KEY_REFUSED : keyNeeded;
  }
  if (server.status !== "needs-auth") return undefined;
  if (hasKey(config)) return KEY_REFUSED;
  return mayHaveKeyInUrl(config) ? MAYBE_KEY_REFUSED : undefined;
}

export const statusLabel = (server: ServerState): string =>
  keyRefusalOf(server)?.label ?? LABELS[server.status];

/** Why a server is not connected. */
export function troubleOf(server: ServerState): string {
  const keyRefusal = keyRefusalOf(server);
  if (keyRefusal) return keyRefusal.reason;
  if (server.status === "needs-auth") return "Sign in on its card.";
  return server.error ? explain(server.error) : "The server has stopped answering.";
}
