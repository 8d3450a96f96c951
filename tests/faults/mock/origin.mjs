// A raw cross-origin server: answers preflights, logs every request and hands the rest to `route`.
import { text } from "node:stream/consumers";
import { listen } from "../../support/listen.mjs";
import { Exchange } from "./exchange.mjs";

/**
 * `cors` is false (no CORS headers at all) or { allow, expose, methods, origin }; without `allow`, any request
 * header is allowed.
 */
export async function startOrigin(route, cors = {}) {
  const born = Date.now();
  const log = [];
  const bugs = [];

  const listener = await listen(async (req, res) => {
    const body = await text(req).catch(() => null);
    if (body === null) return; // the client hung up while sending
    try {
      const exchange = new Exchange(req, res, body, Date.now() - born);
      exchange.server = server;
      log.push(exchange);
      if (cors) setCorsHeaders(req, res, cors);
      if (req.method === "OPTIONS") exchange.send(204);
      else await route(exchange);
    } catch (error) {
      bugs.push(error);
      res.destroy();
    }
  });

  const seen = (kind) => log.filter((exchange) => exchange.kind === kind);
  const server = {
    ...listener,
    url: `${listener.origin}/mcp`,
    log,
    bugs,
    seen,
    count: (kind) => seen(kind).length,
    stillOpen: (kind) => (kind ? seen(kind) : log).filter(({ open }) => open).length,
  };
  return server;
}

function setCorsHeaders(
  req,
  res,
  { allow, expose = ["mcp-session-id", "retry-after"], methods = "GET, POST, DELETE", origin },
) {
  res.setHeader("access-control-allow-origin", origin ?? req.headers.origin ?? "*");
  if (req.method === "OPTIONS") {
    res.setHeader("access-control-allow-methods", methods);
    res.setHeader(
      "access-control-allow-headers",
      allow?.join(", ") ?? req.headers["access-control-request-headers"] ?? "",
    );
    res.setHeader("access-control-max-age", "60");
  } else if (expose.length) {
    res.setHeader("access-control-expose-headers", expose.join(", "));
  }
}
