import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { McpError } from "../../src/js/error.js";
import { environment } from "./environment.js";
import { launchError } from "./launch.js";
import type { StdioServer } from "./options.js";
import { processTree } from "./process-tree.js";

/** How long a server has to exit by itself once its stdin is closed. */
const EXIT_GRACE_MS = 2000;
/** How long to read on from pipes that a process outside the tree holds open. */
const DRAIN_MS = 100;
const STDERR_TAIL_LENGTH = 4000;

export interface Output {
  stdout(chunk: Uint8Array): void;
  stderr(text: string): void;
}

/** A running server. */
export interface ServerProcess {
  write(text: string): void;
  stop(): void;
  /** Says how it ended, once its output has been read and none of its processes is left. */
  ended: Promise<McpError>;
}

/** Reads a child's output and sees it to its end, whether it is stopped, dies or closes a pipe. */
export function supervise(
  child: ChildProcessWithoutNullStreams,
  server: StdioServer,
  output: Output,
): ServerProcess {
  const { stdin, stdout, stderr } = child;
  const tree = processTree(child);
  let tail = "";
  let stop: (why: string) => void;
  const stopping = new Promise<string>((resolve) => {
    stop = resolve;
  });

  const failure = (what: string) => {
    const lastWords = tail.trim()
      ? ` Its stderr ended with:\n${tail.trim()}`
      : " It wrote nothing to stderr.";
    const withheld = environment(server.env).withheld.join(" and ");
    const proxy =
      withheld &&
      ` It was not given ${withheld}, which holds a password: pass that in \`env\` if it needs the proxy.`;
    return new McpError("closed", `The server process "${server.command}" ${what}.${proxy}${lastWords}`);
  };
  // Each gives a function, as the error has to wait for the last of stderr.
  const exited = new Promise<() => McpError>((resolve) => {
    child.on("exit", (code, signal) =>
      resolve(() => failure(signal ? `was ended by ${signal}` : `exited with code ${code}`)),
    );
    // On Windows a missing command shows only now, when the shell that looked for it exits.
    child.on("error", (error) => resolve(() => launchError(server, error)));
  });
  const drained = new Promise((resolve) => child.on("close", resolve));

  stdout.on("data", output.stdout).on("close", () => stop("closed its stdout"));
  stdin.on("error", () => stop("closed its stdin"));
  stderr.setEncoding("utf8").on("data", (text: string) => {
    tail = (tail + text).slice(-STDERR_TAIL_LENGTH);
    output.stderr(text);
  });
  // A pipe that fails also closes, which is handled above.
  for (const pipe of [stdout, stderr]) pipe.on("error", () => {});

  async function finish(): Promise<McpError> {
    const why = await Promise.race([stopping, exited.then(() => "exited")]);
    await tree.survey();
    stdin.end();
    const exit = await within(EXIT_GRACE_MS, exited);
    await tree.end();
    await within(DRAIN_MS, drained);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
    return exit ? exit() : failure(why);
  }

  return {
    write(text) {
      if (stdin.writable) stdin.write(text);
    },
    stop: () => stop("was stopped"),
    ended: finish(),
  };
}

/** The promise's value, or undefined after `ms`. */
function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    // Timers run before I/O, so after a stall what has already arrived gets one more turn to be read.
    const timer = setTimeout(() => setImmediate(resolve, undefined), ms);
    promise.then((value) => {
      clearTimeout(timer);
      resolve(value);
    });
  });
}
