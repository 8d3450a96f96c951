// Serves a map of file names to contents.
import { extname } from "node:path";
import { listenOnLoopback } from "./loopback.mjs";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** `handlers` maps further names to functions that answer for them. */
export function serveFiles(files, { port, framedBy = "'none'", handlers = new Map() } = {}) {
  return listenOnLoopback((request, response) => {
    const name = request.url.split("?")[0].slice(1) || "index.html";
    if (handlers.has(name)) return handlers.get(name)(request, response);
    if (!files.has(name)) return response.writeHead(404).end();
    response.writeHead(200, {
      "content-type": TYPES[extname(name)],
      "content-security-policy": `frame-ancestors ${framedBy}`,
      "x-content-type-options": "nosniff",
      "cache-control": "no-cache",
    });
    response.end(files.get(name));
  }, port);
}
