// What the package's other modules use of a host. The symbols are registered, since an app may have two copies.
import type { Client } from "../types/client.js";
import type { RequestOptions } from "../types/options.js";

/** Where the host looks in `functions` for definitions that change. */
export const LISTING = /* @__PURE__ */ Symbol.for("mcp-wasm-client.listing");

/** Where a host has its {@link HostInternals}. */
export const INTERNALS = /* @__PURE__ */ Symbol.for("mcp-wasm-client.host");

export interface HostInternals {
  /** The caller's own client of a server, and a digest of whose it is if the host can see that. */
  askerAt(server: string, options?: RequestOptions): Promise<{ scope?: string; client?: Client }>;
  /** Empty for whoever added the server, and otherwise a digest of who is asking. It waits for no connection. */
  guestAt(server: string): Promise<string>;
}
