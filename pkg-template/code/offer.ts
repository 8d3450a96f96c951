import { McpError } from "../../src/js/error.js";
import type { Host } from "../host/types/host.js";
import type { TurnContext } from "../host/types/turn.js";
import { load, wasm } from "../wasm/code.js";
import { checkWorkers, Sandbox } from "./sandbox.js";
import type { CodeOffer, CodeOfferOptions } from "./types.js";

/**
 * Adds the server `code` to a host. With `code__run` a model runs a script that calls the host's other tools, and
 * with `code__types` it learns their types. A script needs no approval, and each call that it makes does.
 * Rejects with an `unsupported` error where no worker can start.
 */
export async function offerCode(host: Host, options?: CodeOfferOptions): Promise<CodeOffer> {
  await load();
  const closing = new AbortController();
  function run(args: object, context: TurnContext) {
    const signal = AbortSignal.any([context.signal, closing.signal]);
    return wasm.runScript(host, options, new Sandbox(), args, { ...context, signal });
  }
  const types = (args: object) => wasm.scriptTypes(host, args);
  const { name, functions } = wasm.codeServer(host, options, run, types);
  await checkWorkers();
  if (host.servers().some((server) => server.name === name)) {
    throw new McpError("usage", `The host has a server called "${name}" already.`);
  }
  await host.addServer(name, { functions, trusted: true });

  const isOurs = ({ config }: { config: object }) => "functions" in config && config.functions === functions;
  return {
    async close() {
      const message = "Scripts were turned off while this one ran. Some of its calls may have run.";
      closing.abort(new McpError("closed", message, { mayHaveRun: true }));
      if (host.servers().some(isOurs)) await host.removeServer(name);
    },
  };
}
