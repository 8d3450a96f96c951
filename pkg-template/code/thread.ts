// A worker made from text, so that no bundler has to know of it and no file has to be served.
import { McpError } from "../../src/js/error.js";

export interface Thread {
  /** Sends a message, and resolves with the next one that comes back. */
  ask(message: unknown): Promise<unknown>;
  /** Ends the worker, whatever it is doing. */
  close(): void;
}

/** `source` is a script that is given `listen(handler)` and `send(message)`. */
export function startThread(source: string): Thread {
  let waiting: { resolve(reply: unknown): void; reject(error: unknown): void } | undefined;
  let failure: McpError | undefined;
  const onMessage = (reply: unknown) => waiting?.resolve(reply);
  const onError = (cause: unknown) => {
    failure = cannotRun(cause);
    waiting?.reject(failure);
  };
  try {
    const worker = (typeof Worker === "function" ? webWorker : nodeWorker)(source, onMessage, onError);
    return {
      ask: (message) =>
        new Promise((resolve, reject) => {
          if (failure) return reject(failure);
          waiting = { resolve, reject };
          worker.postMessage(message);
        }),
      close: () => void worker.terminate(),
    };
  } catch (cause) {
    throw cannotRun(cause);
  }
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
    postMessage: (message: unknown) => worker.postMessage(message),
    terminate() {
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
  return worker.on("message", onMessage).on("error", onError);
}

const cannotRun = (cause: unknown) =>
  new McpError(
    "unsupported",
    `Scripts need a worker, and none can start here (${cause}). A Content Security Policy must have blob: in its worker-src, and mcp-wasm-client in any trusted-types.`,
    { cause },
  );
