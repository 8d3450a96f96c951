import { McpError } from "../../src/js/error.js";

/** A local server for `stdio()` to run. */
export interface StdioServer {
  /** A program on `PATH`, or the path of one. No shell reads it. */
  command: string;
  /** Each reaches the program as it is written. */
  args?: string[];
  /**
   * Added to a small safe set: `PATH`, `HOME` and the like, and the proxy, certificate and display variables. The rest of
   * this process's environment is withheld, and so is a proxy's URL that holds a password.
   */
  env?: Record<string, string>;
  /** The working folder; by default, this process's. */
  cwd?: string;
  /** Hears what the server writes to stderr, in pieces that need not be whole lines. */
  onStderr?(text: string): void;
}

const isText = (value: unknown): boolean => typeof value === "string" && !value.includes("\0");

const isMap = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !(Symbol.iterator in value);

/** Messages never quote a value, since arguments and variables often hold keys. */
function expect(holds: boolean, requirement: string): void {
  if (!holds) throw new McpError("usage", `stdio(): ${requirement}.`);
}

const OPTIONS = ["command", "args", "env", "cwd", "onStderr"];

/** One for each option that is misspelt, or is another client's. */
export function optionWarnings(server: StdioServer): McpError[] {
  const unknown = Object.keys(server).filter((name) => !OPTIONS.includes(name));
  const advice = `is not known, and does nothing. The options are ${OPTIONS.join(", ")}.`;
  return unknown.map((name) => new McpError("usage", `stdio(): the option ${name} ${advice}`));
}

/** Returns a copy, so that a restart runs what was first asked for. */
export function checked(server: StdioServer): StdioServer {
  expect(isMap(server), 'give an object such as { command: "node", args: ["server.js"] }');
  const { command, cwd, onStderr } = server;
  const args = server.args ?? [];
  const env = server.env ?? {};
  expect(isText(command) && command.trim() !== "", "`command` must be the name or the path of a program");
  expect(Array.isArray(args) && [...args].every(isText), "`args` must be an array of strings without NUL");
  expect(isMap(env), "`env` must be an object of strings");
  for (const [name, value] of Object.entries(env)) {
    expect(/^=?[^=\0]+$/.test(name), "a name in `env` must not be empty or contain `=` or NUL");
    expect(value === undefined || isText(value), `\`env.${name}\` must be a string without NUL`);
  }
  expect(cwd == null || isText(cwd), "`cwd` must be the path of a folder");
  expect(onStderr == null || typeof onStderr === "function", "`onStderr` must be a function");
  return { command, args: [...args], env: { ...env }, cwd: cwd || undefined, onStderr };
}
