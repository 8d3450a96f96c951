import type { Client } from "./types/client.js";
import type { ClientOptions, RequestOptions } from "./types/options.js";
import type { Transport, TransportFactory } from "./types/transport.js";
import { load, wasm } from "./wasm/client.js";

/**
 * Connects to an MCP server of any revision.
 *
 * @param server An `https:`, `http:`, `wss:` or `ws:` URL; a transport; or a function that makes one, which
 * lets the client reconnect.
 */
export async function connect(
  server: string | URL | Transport | TransportFactory,
  options?: ClientOptions,
): Promise<Client> {
  const early = typeof server === "function" && !options?.signal?.aborted ? startEarly(server) : undefined;
  try {
    await load();
    const connection: wasm.Connection = await wasm.connect(early?.factory ?? server, options);
    return new WasmClient(connection) as WasmClient & AsyncDisposable;
  } finally {
    await early?.closeUnused();
  }
}

/** Makes the first transport now, so that a process boots while the wasm loads. */
function startEarly(factory: TransportFactory) {
  const unused = [(async () => factory())()];
  unused[0]?.catch(() => {});
  return {
    factory: () => unused.pop() ?? factory(),
    closeUnused: () =>
      unused
        .pop()
        ?.then((transport) => transport.close())
        .catch(() => {}),
  };
}

/** Names the wire's method for each verb; `Client` has the types and the documentation. */
class WasmClient implements Omit<Client, typeof Symbol.asyncDispose> {
  // Not a #private field, which would throw behind the proxies of Vue, Svelte and MobX.
  declare private readonly connection: wasm.Connection;

  constructor(connection: wasm.Connection) {
    Object.defineProperty(this, "connection", { value: connection, configurable: true });
    // Runtimes without `await using` lack the symbol, and compilers then use this registered one.
    Object.assign(this, { [Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose")]: this.close });
  }

  get protocolVersion() {
    return this.connection.server().protocolVersion;
  }
  get serverInfo() {
    return this.connection.server().serverInfo;
  }
  get capabilities() {
    return this.connection.server().capabilities;
  }
  get instructions() {
    return this.connection.server().instructions;
  }
  get status() {
    return this.connection.status();
  }

  listTools(params?: object, options?: RequestOptions) {
    return this.connection.call("tools/list", params, options);
  }
  /** Helpers written for SDK 1.x pass a result schema second and the options third. */
  callTool(params: object, options?: RequestOptions, optionsAfterSchema?: RequestOptions) {
    return this.connection.call("tools/call", params, optionsAfterSchema ?? options);
  }
  resumeTask(params: object, options?: RequestOptions) {
    return this.connection.call("tasks/get", params, options);
  }
  listResources(params?: object, options?: RequestOptions) {
    return this.connection.call("resources/list", params, options);
  }
  listResourceTemplates(params?: object, options?: RequestOptions) {
    return this.connection.call("resources/templates/list", params, options);
  }
  readResource(params: object, options?: RequestOptions) {
    return this.connection.call("resources/read", params, options);
  }
  subscribeResource(params: object, options?: RequestOptions) {
    return this.connection.call("resources/subscribe", params, options);
  }
  unsubscribeResource(params: object, options?: RequestOptions) {
    return this.connection.call("resources/unsubscribe", params, options);
  }
  listPrompts(params?: object, options?: RequestOptions) {
    return this.connection.call("prompts/list", params, options);
  }
  getPrompt(params: object, options?: RequestOptions) {
    return this.connection.call("prompts/get", params, options);
  }
  complete(params: object, options?: RequestOptions) {
    return this.connection.call("completion/complete", params, options);
  }
  ping(options?: RequestOptions) {
    return this.connection.call("ping", undefined, options);
  }
  setLoggingLevel(level: string) {
    return this.connection.call("logging/setLevel", { level }, undefined);
  }
  request(request: object, options?: RequestOptions) {
    return this.connection.request(request, options);
  }
  setRoots(roots: object[]) {
    return this.connection.setRoots(roots);
  }
  on(event: string, listener: (value: never) => void) {
    return this.connection.on(event, listener);
  }
  close() {
    return this.connection.close();
  }
}
