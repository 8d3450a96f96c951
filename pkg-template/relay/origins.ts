// Which pages the relay serves.
import { McpError } from "../../src/js/error.js";
import { isHttp } from "./envelope.js";

/** An IP address, or a name that nobody can register. */
const UNREGISTRABLE_HOST = /^([\d.]+|\[.*\]|[^.]+|.*\.(localhost|local|internal|home\.arpa))$/;

/** `option` is the list's name, and `advice` ends the error for an entry that is not an origin. */
export function readOrigins(entries: string[], option: string, advice = ""): Set<string> {
  if (!Array.isArray(entries)) throw new McpError("usage", `${option} must be a list of origins.${advice}`);
  return new Set(
    entries.map((entry, index) => {
      const url = URL.canParse(entry) && new URL(entry);
      // Dropping a path would allow more than the entry seems to.
      if (url && isHttp(url) && url.href === `${url.origin}/` && !/\*|%2a/i.test(url.host)) return url.origin;
      const message = `${option}[${index}] must be an origin, such as "https://example.com".${advice}`;
      throw new McpError("usage", message);
    }),
  );
}

/** The reason to refuse the page that made `request`, if there is one. `own` has origins known to be the app's. */
export function objectionToPage({ headers, url }: Request, own: Set<string>): string | undefined {
  const foreign = "It serves only pages of its own origin.";
  // The browser's own verdict holds behind any proxy, but is sent only to https and loopback.
  const site = headers.get("sec-fetch-site");
  if (site) return site === "same-origin" ? undefined : foreign;
  const origin = headers.get("origin");
  if (origin === null || own.has(origin)) return undefined;
  if (!URL.canParse(origin)) return foreign;
  const page = new URL(origin);
  // Without a certificate a name proves nothing: any site can point its own at this machine.
  const isProven = page.protocol === "https:" || UNREGISTRABLE_HOST.test(page.hostname);
  if (isProven && page.host === (headers.get("host") ?? new URL(url).host)) return undefined;
  return `${foreign} If ${page.origin} is yours, add it to the pageOrigins option of createRelay().`;
}
