import { connect } from "../client.js";
import { compile } from "../schema.js";
import { load, wasm } from "../wasm/host.js";
import { toolsOf } from "./frameworks.js";
import { type HostInternals, INTERNALS } from "./internals.js";
import type { Host, HostOptions } from "./types/host.js";

/**
 * Connects to all servers at once. One that fails, or takes longer than `patience`, holds up no other:
 * `servers()` has its status and cause.
 */
export async function createHost(options: HostOptions): Promise<Host> {
  await load();
  const handle = new wasm.HostHandle(options, { connect, compile });
  await handle.started();
  // Runtimes without `await using` lack the symbol, and compilers then use this registered one.
  const dispose: typeof Symbol.asyncDispose = Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");
  const internals: HostInternals = {
    askerAt: (server, callOptions) => handle.askerAt(server, callOptions),
    guestAt: (server) => handle.guestAt(server),
  };
  const host: Host = {
    tools: toolsOf(handle),
    instructions: () => handle.instructions(),
    runToolCalls: (format, turn, callOptions) => handle.runToolCalls(format, turn, callOptions),
    pendingApprovals: (format, turn, callOptions) => handle.pendingApprovals(format, turn, callOptions),
    callTool: (call, callOptions) => handle.callTool(call, callOptions),
    catalogue: (query) => handle.catalogue(query),
    setToolEnabled: (server, tool, enabled) => handle.setToolEnabled(server, tool, enabled),
    forgetApproval: (server, tool) => handle.forgetApproval(server, tool),
    resources: () => handle.resources(),
    resourceTemplates: () => handle.resourceTemplates(),
    prompts: () => handle.prompts(),
    servers: () => handle.servers(),
    settled: () => handle.settled(),
    addServer: (name, config) => handle.addServer(name, config),
    removeServer: (name) => handle.removeServer(name),
    setServerEnabled: (name, enabled) => handle.setServerEnabled(name, enabled),
    reconnect: (name) => handle.reconnect(name),
    client: (server) => handle.client(server),
    on: (event, listener) => handle.on(event, listener),
    close: () => handle.close(),
    [dispose]: () => handle.close(),
  };
  return Object.assign(host, { [INTERNALS]: internals });
}
