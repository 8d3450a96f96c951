// The page's way to servers without CORS. The page names the server that the user chose it for, as `?server=`.
import { isIP } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createRelay } from "mcp-wasm-client/relay";

const isLoopback = ({ hostname }) => ["127.0.0.1", "[::1]", "localhost"].includes(hostname);

/** Only the holder of a public name has a certificate for it, wherever the name points. */
const isPublic = ({ protocol, hostname }) =>
  protocol === "https:" &&
  !isIP(hostname) &&
  /\.(?!(local|localhost|internal|lan|arpa)$)[a-z][\w-]*$/.test(hostname);

/**
 * A server chooses where its redirects and its sign-in lead. That may be a public site, but nothing on the user's
 * own network, unless both are on this machine.
 */
export const mayRelay = (server, target) =>
  target.origin === server.origin || isPublic(target) || (isLoopback(server) && isLoopback(target));

function allow(target, request) {
  const server = new URL(request.url).searchParams.get("server") ?? "";
  return URL.canParse(server) && mayRelay(new URL(server), target);
}

/** `createRelay()` itself refuses the pages of any other origin. */
export const relay = getRequestListener(createRelay({ allow }), { overrideGlobalObjects: false });
