// Receives OAuth callbacks on this machine (RFC 8252).
import { once } from "node:events";
import type { RequestListener, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { McpError } from "../../src/js/error.js";
import type { OAuthOptions } from "../auth/types.js";
import { codeOf } from "./file-lock.js";
import { openBrowser } from "./open-browser.js";

// Importing node:http takes 40 ms, which an app that uses only stdio() would pay too.
const createServer = (answer?: RequestListener) => process.getBuiltinModule("node:http").createServer(answer);

/** Options of `loopback()`. */
export interface LoopbackOptions {
  /**
   * For a client that was registered in advance: its `http:` address on `localhost` or a loopback address, as it was
   * registered. One without a port is given `port` (RFC 8252, section 7.3). By default, `http://127.0.0.1/callback`.
   */
  redirectUri?: string;
  /**
   * The port to listen on, if `redirectUri` names none. By default, one that is free.
   *
   * A client that registers itself does so for one port, so with a free one each new sign-in registers again.
   */
  port?: number;
  /** Shows the user the page to sign in at. By default, its address is printed and opened in the browser. */
  open?(url: URL): void;
}

/** The options that `loopback()` gives to `oauth()`. */
export interface Loopback {
  /** The address that is listened on, with its port. */
  redirectUri: string;
  authorize: NonNullable<OAuthOptions["authorize"]>;
}

/** One port of one address, and the sign-ins that wait on it, by their path and `state`. */
interface Receiver {
  server: Server;
  listening: Promise<unknown>;
  waiting: Map<string, (query: string) => void>;
}

/** The host, the port and the rest, as they were typed: providers compare them letter for letter. */
const REDIRECT_URI = /^(http:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\]))(?::(\d+))?([/?][^#\s]*)?$/i;
const REPLY_HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "cache-control": "no-store",
  connection: "close",
};

const receivers = /* @__PURE__ */ new Map<string, Receiver>();

const signInAt = (path: string, query: URLSearchParams): string => `${path} ${query.get("state")}`;

function startReceiver(address: string, port: number): Receiver {
  const waiting: Receiver["waiting"] = new Map();
  const answer: RequestListener = ({ url = "" }, response) => {
    const [path = ""] = url.split("?", 1);
    const query = url.slice(path.length);
    const parameters = new URLSearchParams(query);
    const deliver = waiting.get(signInAt(path, parameters));
    if (!deliver) {
      response.writeHead(404, REPLY_HEADERS).end("No sign-in is waiting for this page.");
      return;
    }
    const outcome = parameters.has("error") ? "You were not signed in. " : "";
    // The last delivery closes every connection, so it waits until this page is out.
    response.on("close", () => deliver(query));
    response
      .writeHead(200, REPLY_HEADERS)
      .end(`${outcome}You can close this tab and go back to the terminal.`);
  };
  const server = createServer(answer).listen(port, address);
  return { server, listening: once(server, "listening"), waiting };
}

/** Listens for one sign-in until `stop()`. */
function expect(address: string, port: number, signIn: string, deliver: (query: string) => void) {
  const key = `${address} ${port}`;
  const receiver = receivers.get(key) ?? startReceiver(address, port);
  const { server, listening, waiting } = receiver;
  receivers.set(key, receiver);
  waiting.set(signIn, deliver);
  function stop(): void {
    waiting.delete(signIn);
    if (waiting.size > 0) return;
    receivers.delete(key);
    // A browser keeps spare connections open, which would keep the process alive.
    server.close().closeAllConnections();
  }
  return { listening, stop };
}

/** A browser may take `localhost` for either of two. The first is the one that every machine has. */
const addressesOf = ({ hostname }: URL): [string, ...string[]] =>
  hostname === "localhost" ? ["127.0.0.1", "::1"] : [hostname.replace(/^\[|\]$/g, "")];

function cannotListen(port: number, cause: Error): McpError {
  const advice = "Free that port, or give loopback() another.";
  return new McpError("auth", `Signing in could not listen on port ${port}: ${cause.message}. ${advice}`, {
    cause,
  });
}

async function receive(target: URL, page: URL, signal: AbortSignal, open: (url: URL) => void): Promise<URL> {
  signal.throwIfAborted();
  const [port, signIn] = [Number(target.port || 80), signInAt(target.pathname, page.searchParams)];
  const stops: (() => void)[] = [];
  try {
    const query = await new Promise<string>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      const listening = addressesOf(target).map((address, index) => {
        const { listening, stop } = expect(address, port, signIn, resolve);
        stops.push(stop);
        return listening.catch((cause: Error) => {
          // A machine may have no IPv6. But if another program has the port there, the callback could go to it.
          if (index === 0 || codeOf(cause) === "EADDRINUSE") throw cannotListen(port, cause);
        });
      });
      Promise.all(listening)
        .then(() => signal.aborted || open(page))
        .catch(reject);
    });
    return new URL(query, target);
  } finally {
    for (const stop of stops) stop();
  }
}

async function freePort(target: URL): Promise<number> {
  const probe = createServer().listen(0, addressesOf(target)[0]);
  await once(probe, "listening").catch((cause) => Promise.reject(cannotListen(0, cause)));
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

const misuse = (message: string): McpError => new McpError("usage", `loopback(): ${message}.`);

/**
 * Signs a user in from a terminal: `oauth({ ...(await loopback()), store: fileStore(folder) })`.
 * It listens only during a sign-in, and serves several at once.
 */
export async function loopback(options?: LoopbackOptions): Promise<Loopback> {
  const { redirectUri: given = "http://127.0.0.1/callback", port = 0, open = openBrowser } = options ?? {};
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw misuse("`port` must be a whole number up to 65535");
  }
  if (typeof open !== "function") throw misuse("`open` must be a function");
  const [, start, typedPort = 0, rest = ""] = REDIRECT_URI.exec(given) ?? [];
  if (!start || !URL.canParse(given)) {
    throw misuse("`redirectUri` must be an http: URL on localhost, 127.0.0.1 or [::1], without a fragment");
  }
  const ownPort = Number(typedPort);
  if (ownPort && port && ownPort !== port) throw misuse("`port` differs from the one in `redirectUri`");
  const redirectUri = `${start}:${ownPort || port || (await freePort(new URL(given)))}${rest}`;
  return { redirectUri, authorize: (page, { signal }) => receive(new URL(redirectUri), page, signal, open) };
}
