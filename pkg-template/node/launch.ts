import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import { McpError } from "../../src/js/error.js";
import type { StdioServer } from "./options.js";

export const WINDOWS = process.platform === "win32";

/** What programs need in order to run, and nothing that holds a secret. */
const INHERITED = WINDOWS
  ? `APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
     PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`
  : "HOME LANG LC_ALL LC_CTYPE LOGNAME PATH SHELL TERM TMPDIR TZ USER";

function environment(given: Record<string, string> = {}): NodeJS.ProcessEnv {
  const inherited = INHERITED.split(/\s+/).map((name) => [name, process.env[name]] as const);
  // Windows ignores case, so `Path` has to replace `PATH`.
  const entries = [...inherited, ...Object.entries(given)]
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [WINDOWS ? name.toUpperCase() : name, value]);
  return Object.fromEntries(entries);
}

/** Starts the process, on POSIX as the leader of a group that its descendants join. */
export async function launch(server: StdioServer): Promise<ChildProcessWithoutNullStreams> {
  // Only Windows needs cross-spawn, for `.cmd` files; elsewhere loading it would only delay the start.
  const start = WINDOWS ? ((await import("cross-spawn")).default as typeof spawn) : spawn;
  try {
    const child = start(server.command, server.args ?? [], {
      cwd: server.cwd,
      env: environment(server.env),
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
