// Servers and clients that last as long as one test.
import { connect } from "mcp-wasm-client";

export async function serving(t, starting) {
  const server = await starting;
  t.after(() => server.stop());
  return server;
}

export async function connected(t, target, options) {
  const client = await connect(target, options);
  t.after(() => client.close());
  return client;
}

/** A server, and a client connected to its URL. */
export async function pair(t, starting, options) {
  const server = await serving(t, starting);
  return { server, client: await connected(t, server.url, options) };
}

/** What an HTTP server has received, as JSON-RPC methods and, where there is no body, HTTP methods. */
export const traffic = (server) => server.requests.map(({ method, message }) => message?.method ?? method);

export const openStreams = (server) =>
  server.requests.filter(
    ({ open, method, message }) => open && (method === "GET" || message?.method === "subscriptions/listen"),
  );
