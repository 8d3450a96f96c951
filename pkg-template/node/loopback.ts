// Receives OAuth callbacks on this machine (RFC 8252).
import { once } from "node:events";
import type { RequestListener, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { McpError } from "../../src/js/error.js";
import type { OAuthOptions } from "../auth/types.js";
import { openBrowser } from "./open-browser.js";

// Importing node:http takes 40 ms, which an app that uses only stdio() would pay too.
const createServer = (answer?: RequestListener) => process.getBuiltinModule("node:http").createServer(answer);

/** Options of `loopback()`. */
export interface LoopbackOptions {
  /** For a client whose redirect URI was registered in advance. By default, a port that is free. */
  port?: number;
  /** Shows the user the page to sign in at. By default, its address is printed and opened in the browser. */
  open?(url: URL): void;
}

/** The options that `loopback()` gives to `oauth()`. */
export interface Loopback {
  /** `http://127.0.0.1:<port>/callback`. */
  redirectUri: string;
  authorize: NonNullable<OAuthOptions["authorize"]>;
}

/** One port, and the sign-ins that wait on it, by their `state`. */
interface Receiver {
  server: Server;
  listening: Promise<unknown>;
  waiting: Map<string | null, (callback: URL) => void>;
}

const HOST = "127.0.0.1";
const PATH = "/callback";
const REPLY_HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "cache-control": "no-store",
  connection: "close",
};

const receivers = /* @__PURE__ */ new Map<number, Receiver>();

const redirectUriAt = (port: number): string => `http://${HOST}:${port}${PATH}`;

function startReceiver(port: number): Receiver {
  const waiting: Receiver["waiting"] = new Map();
  const answer: RequestListener = ({ url = "" }, response) => {
    const callback = url.startsWith(`${PATH}?`) ? new URL(url, redirectUriAt(port)) : undefined;
    const deliver = callback && waiting.get(callback.searchParams.get("state"));
    if (!callback || !deliver) {
      response.writeHead(404, REPLY_HEADERS).end("No sign-in is waiting for this page.");
      return;
    }
    const outcome = callback.searchParams.has("error") ? "You were not signed in. " : "";
    // The last delivery closes every connection, so it waits until this page is out.
    response.on("close", () => deliver(callback));
    response
      .writeHead(200, REPLY_HEADERS)
      .end(`${outcome}You can close this tab and go back to the terminal.`);
  };
  const server = createServer(answer).listen(port, HOST);
  const listening = once(server, "listening").catch((cause: Error) => {
    const advice = "Free that port, or give loopback() another.";
    throw new McpError("auth", `Signing in could not listen on port ${port}: ${cause.message}. ${advice}`, {
      cause,
    });
  });
  const receiver = { server, listening, waiting };
  receivers.set(port, receiver);
  return receiver;
}

async function receive(port: number, url: URL, signal: AbortSignal, open: (url: URL) => void): Promise<URL> {
  signal.throwIfAborted();
  const { server, listening, waiting } = receivers.get(port) ?? startReceiver(port);
  const state = url.searchParams.get("state");
  try {
    return await new Promise<URL>((resolve, reject) => {
      waiting.set(state, resolve);
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      listening.then(() => signal.aborted || open(url)).catch(reject);
    });
  } finally {
    waiting.delete(state);
    if (waiting.size === 0) {
      receivers.delete(port);
      // A browser keeps spare connections open, which would keep the process alive.
      server.close().closeAllConnections();
    }
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/**
 * Signs a user in from a terminal: `oauth({ ...(await loopback()), store: fileStore(folder) })`.
 * It listens only during a sign-in, and serves several at once.
 */
export async function loopback(options?: LoopbackOptions): Promise<Loopback> {
  const { port: given = 0, open = openBrowser } = options ?? {};
  if (!Number.isInteger(given) || given < 0 || given > 65_535) {
    throw new McpError("usage", "loopback(): `port` must be a whole number up to 65535.");
  }
  if (typeof open !== "function") throw new McpError("usage", "loopback(): `open` must be a function.");
  const port = given || (await freePort());
  return {
    redirectUri: redirectUriAt(port),
    authorize: (url, { signal }) => receive(port, url, signal, open),
  };
}
