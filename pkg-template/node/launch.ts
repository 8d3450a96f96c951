import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import { McpError } from "../../src/js/error.js";
import { environment, WINDOWS } from "./environment.js";
import type { StdioServer } from "./options.js";

/** Starts the process, on POSIX as the leader of a group that its descendants join. */
export async function launch(server: StdioServer): Promise<ChildProcessWithoutNullStreams> {
  // Only Windows needs cross-spawn, for `.cmd` files; elsewhere loading it would only delay the start.
  const start = WINDOWS ? ((await import("cross-spawn")).default as typeof spawn) : spawn;
  try {
    const child = start(server.command, server.args ?? [], {
      cwd: server.cwd,
      env: environment(server.env).variables,
      detached: !WINDOWS,
      windowsHide: true,
    });
    await once(child, "spawn");
    return child;
  } catch (error) {
    throw launchError(server, error as NodeJS.ErrnoException);
  }
}

/** Node's own error is not kept as the `cause`: it lists the arguments, which often hold keys. */
export function launchError(server: StdioServer, error: NodeJS.ErrnoException): McpError {
  return new McpError("closed", `Could not start "${server.command}": ${explain(server, error)}.`);
}

function explain({ command, cwd, env }: StdioServer, error: NodeJS.ErrnoException): string {
  if (error.code === "ENOENT" && [command, cwd].some((path) => path?.startsWith("~"))) {
    return "no shell runs it, so ~ is not expanded (ENOENT). Write out the home folder, or give parseConfig() the variable HOME";
  }
  // The system gives the same codes for a bad folder as for a bad program.
  if (cwd !== undefined && !canEnter(cwd)) {
    return `its \`cwd\`, "${cwd}", is not a folder that exists and can be entered (${error.code})`;
  }
  if (error.code === "EACCES") return "permission denied (EACCES). Check that it is an executable file";
  if (error.code !== "ENOENT") return error.message;
  const advice = /\s/.test(command)
    ? "`command` names only the program: put its arguments in `args`"
    : env?.PATH === undefined
      ? "Install it, or give its full path"
      : "`env.PATH` replaces the inherited PATH: add the program's folder, or give its full path";
  return `the command was not found (ENOENT). ${advice}`;
}

function canEnter(folder: string): boolean {
  try {
    accessSync(`${folder}/.`, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
