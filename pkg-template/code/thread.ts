// A worker made from text, so that no bundler has to know of it and no file has to be served.
import { McpError } from "../../src/js/error.js";

export interface Thread {
  /** Sends a message, and resolves with the next one that comes back. */
  ask(message: unknown): Promise<unknown>;
  /** Ends the worker, whatever it is doing. */
  close(): void;
}

/** `source` is a script that is given `listen(handler)` and `send(message)`. It answers each message once. */
export const startThread = (source: string): Thread =>
  "Bun" in globalThis ? borrowThread(source) : newThread(source);

function newThread(source: string) {
  let waiting: { resolve(reply: unknown): void; reject(error: unknown): void } | undefined;
  let failure: McpError | undefined;
  const onMessage = (reply: unknown) => waiting?.resolve(reply);
  const onError = (cause: unknown) => {
    failure = cannotRun(cause);
    waiting?.reject(failure);
  };
  try {
    const start = typeof Worker === "function" ? webWorker : nodeWorker;
    const { worker, close } = start(source, onMessage, onError);
    const ask = (message: unknown) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting = { resolve, reject };
        worker.postMessage(message);
      });
    return { worker, ask, close };
  } catch (cause) {
    throw cannotRun(cause);
  }
}

const idleThreads = new Map<string, ReturnType<typeof newThread>[]>();

/**
 * Bun cannot end a worker that is computing, and some builds crash when any worker ends. So there a worker is told
 * with `null` to drop what it has, and is used again once it has answered.
 */
function borrowThread(source: string): Thread {
  const idle = idleThreads.get(source) ?? [];
  idleThreads.set(source, idle);
  const thread = idle.pop() ?? newThread(source);
  const worker = thread.worker as { ref(): void; unref(): void };
  let lastReply: Promise<unknown> = Promise.resolve();
  worker.ref();
  return {
    ask: (message) => (lastReply = thread.ask(message)),
    close() {
      worker.unref();
      const emptied = lastReply.then(() => thread.ask(null));
      emptied.then(() => idle.push(thread), thread.close);
    },
  };
}

type Listener = (value: unknown) => void;

type Policy = { createScriptURL(url: string): string };
declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;
let policy: Policy | undefined;

/** For a page that requires Trusted Types. Only this file's own URLs pass through the policy. */
function trusted(url: string): string {
  if (typeof trustedTypes === "undefined") return url;
  policy ??= trustedTypes.createPolicy("mcp-wasm-client", { createScriptURL: (own) => own });
  return policy.createScriptURL(url);
}

function webWorker(source: string, onMessage: Listener, onError: Listener) {
  const port = `const listen = (handler) => { self.onmessage = ({ data }) => handler(data); };
    const send = (message) => postMessage(message);`;
  const url = URL.createObjectURL(new Blob([port, source], { type: "text/javascript" }));
  const worker = new Worker(trusted(url), { type: "module" });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    // Otherwise it is reported as an error that the app did not catch.
    event.preventDefault();
    onError(event.message || "it was refused");
  };
  return {
    worker,
    close() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}

function nodeWorker(source: string, onMessage: Listener, onError: Listener) {
  // An import would make a browser's bundler look for the module.
  const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  if (!threads) throw new Error("This runtime has no Worker");
  const port = `const { parentPort } = require("node:worker_threads");
    const listen = (handler) => parentPort.on("message", handler);
    const send = (message) => parentPort.postMessage(message);`;
  // The app's flags might load its own code into the worker.
  const worker = new threads.Worker(port + source, { eval: true, execArgv: [], env: {} });
  worker.on("message", onMessage).on("error", onError);
  return { worker, close: () => void worker.terminate() };
}

const cannotRun = (cause: unknown) =>
  new McpError(
    "unsupported",
    `Scripts need a worker, and none can start here (${cause}). A Content Security Policy must have blob: in its worker-src, and mcp-wasm-client in any trusted-types.`,
    { cause },
  );
