import type { TransportFactory } from "../types/transport.js";
import { checked, optionWarnings, type StdioServer } from "./options.js";
import { StdioTransport } from "./transport.js";

export { fileStore } from "./file-store.js";
export { type Loopback, type LoopbackOptions, loopback } from "./loopback.js";
export type { StdioServer };

/**
 * Runs a server as a child process: `await connect(stdio({ command: "npx", args: ["-y", "some-server"] }))`.
 * If the process dies, the client starts another. `close()` ends it and every process that it started.
 */
export function stdio(server: StdioServer): TransportFactory {
  const settings = checked(server);
  const warnings = optionWarnings(server);
  return () => new StdioTransport(settings, warnings.splice(0));
}
