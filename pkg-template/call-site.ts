// An error is made inside wasm, long after the call began, so its own stack would show nothing of the app.
import { McpError } from "../src/js/error.js";

interface Site {
  stack?: string;
}

/** The stack at this moment, from the caller of `entry` up. */
export function callSite(entry: (...args: never[]) => unknown): Site {
  if (!Error.captureStackTrace) return new Error();
  const site = {};
  Error.captureStackTrace(site, entry);
  return site;
}

/** Without a site, the stack has the functions that await the call, where the engine keeps those. */
export function withAppStack(error: unknown, site = callSite(withAppStack)): unknown {
  if (error instanceof McpError && /wasm-function|wasm code|<anonymous> \(wasm:/.test(`${error.stack}`)) {
    error.stack = site.stack?.replace(/^(Error\n)?/, () => `${error}\n`);
  }
  return error;
}
