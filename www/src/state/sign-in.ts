// Each server's sign-in.
import { signal } from "@preact/signals";
import { type OAuthProvider, oauth } from "mcp-wasm-client/auth";
import type { ServerSetup } from "./setups.js";

export const REDIRECT_URI = new URL("callback.html", location.href).href;

/** Goes up with each sign-in and sign-out, in any tab. */
export const signInChanges = signal(0);

const providers = new Map<string, OAuthProvider>();

/** A server's tokens last as long as the server does: in memory alone, unless its address is stored. */
export function authOf({ config, clientId, stored }: ServerSetup): OAuthProvider {
  const isStored = stored?.url === config.url;
  const key = JSON.stringify([clientId, isStored]);
  const known = providers.get(key);
  if (known) return known;
  const provider = oauth({
    redirectUri: REDIRECT_URI,
    clientName: "MCP Chat",
    clientId,
    store: isStored ? undefined : new Map(),
    // A window opens only from the button on a server's card, which can then say what it is waiting for.
    mode: "manual",
  });
  provider.on("change", () => signInChanges.value++);
  providers.set(key, provider);
  return provider;
}

export const sharesSignIn = (a: ServerSetup, b: ServerSetup) =>
  a.config.url === b.config.url && authOf(a) === authOf(b);
