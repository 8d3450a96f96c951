// What the package's other modules use of a host. The symbols are registered, since an app may have two copies.
import type { Client } from "../types/client.js";
import type { RequestOptions } from "../types/options.js";

/** Where the host looks in `functions` for definitions that change. */
export const LISTING = /* @__PURE__ */ Symbol.for("mcp-wasm-client.listing");

export const ASKER_AT = /* @__PURE__ */ Symbol.for("mcp-wasm-client.askerAt");

export interface HostInternals {
  /** The caller's own client of a server, and a digest of whose it is if the host can see that. */
  [ASKER_AT](server: string, options?: RequestOptions): Promise<{ scope?: string; client?: Client }>;
}
