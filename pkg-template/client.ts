import { copy } from "../src/js/payload.js";
import { callSite, withAppStack } from "./call-site.js";
import type { Client, ToolTypes } from "./types/client.js";
import type { ClientOptions, InterceptedRequest, RequestOptions } from "./types/options.js";
import type { Transport, TransportFactory } from "./types/transport.js";
import { load, wasm } from "./wasm/client.js";

/**
 * Connects to an MCP server of any revision.
 *
 * It tolerates `null` for an absent field, `[]` for an empty object and the reverse, an id that comes back as a
 * string, a batch, JSON under another content type, and a tool or a result without `inputSchema` or `content`.
 * Unknown fields are passed on. A broken item of a list is left out, and a repeated cursor ends the list, each with
 * a warning. A list that the server neither declares nor serves is empty.
 *
 * A 301 or 308 is remembered, and a POST that has moved stays a POST. A redirect to `http:` on the server's own host
 * is taken over https.
 *
 * @param server An `https:`, `http:`, `wss:` or `ws:` URL; a transport; or a function that makes one, which
 * lets the client reconnect.
 */
export async function connect<Tools extends ToolTypes<keyof Tools> = ToolTypes>(
  server: string | URL | Transport | TransportFactory,
  options?: ClientOptions,
): Promise<Client<Tools>> {
  const site = callSite(connect);
  const early = typeof server === "function" && !options?.signal?.aborted ? startEarly(server) : undefined;
  try {
    await load();
    const connection: wasm.Connection = await wasm.connect(early?.factory ?? server, options);
    const isRemote = typeof server === "string" || "href" in server;
    const client = new WasmClient({ connection, isRemote, intercept: options?.intercept?.bind(options) });
    return client as WasmClient & AsyncDisposable;
  } catch (error) {
    throw withAppStack(error, site);
  } finally {
    await early?.closeUnused();
  }
}

/** Makes the first transport now, so that a process boots while the wasm loads. */
function startEarly(factory: TransportFactory) {
  let isMade = false;
  const make = async () => {
    const transport = await factory();
    isMade = true;
    return transport;
  };
  const unused = [make()];
  unused[0]?.catch(() => {});
  return {
    factory: () => unused.pop() ?? factory(),
    /** A factory that is still at work is not waited for: its transport is closed when it comes. */
    async closeUnused() {
      const closed = unused
        .pop()
        ?.then((transport) => transport.close())
        .catch(() => {});
      if (isMade) await closed;
    },
  };
}

interface Parts {
  connection: wasm.Connection;
  /** Whether a call crosses a network, beside which noting its place costs nothing. */
  isRemote: boolean;
  intercept: ClientOptions["intercept"];
}

async function call(parts: Parts, method: string, params?: object, options?: RequestOptions, isRaw = false) {
  const { connection, intercept } = parts;
  const site = parts.isRemote ? callSite(call) : undefined;
  try {
    if (!intercept) return await connection.call(method, params, options, isRaw);
    return await intercept({ method, params: copyIfPossible(params) }, (request) =>
      connection.call(request?.method, request?.params, options, isRaw),
    );
  } catch (error) {
    throw withAppStack(error, site);
  }
}

/** So that what `intercept` has seen is what is sent, and what it changes is not the app's. */
function copyIfPossible(params: object | undefined) {
  try {
    return copy(params) as typeof params;
  } catch {
    // Sending it gives the error that says why.
    return params;
  }
}

/** Names the wire's method for each verb; `Client` has the types and the documentation. */
class WasmClient implements Omit<Client, typeof Symbol.asyncDispose> {
  // Not a #private field, which would throw behind the proxies of Vue, Svelte and MobX.
  declare private readonly parts: Parts;

  constructor(parts: Parts) {
    Object.defineProperty(this, "parts", { value: parts, configurable: true });
    // Runtimes without `await using` lack the symbol, and compilers then use this registered one.
    Object.assign(this, { [Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose")]: this.close });
  }

  get protocolVersion() {
    return this.parts.connection.server().protocolVersion;
  }
  get serverInfo() {
    return this.parts.connection.server().serverInfo;
  }
  get capabilities() {
    return this.parts.connection.server().capabilities;
  }
  get instructions() {
    return this.parts.connection.server().instructions;
  }
  get status() {
    return this.parts.connection.status();
  }

  listTools(params?: object, options?: RequestOptions) {
    return call(this.parts, "tools/list", params, options);
  }
  /** Helpers written for SDK 1.x pass a result schema second and the options third. */
  callTool(params: object, options?: RequestOptions, optionsAfterSchema?: RequestOptions) {
    return call(this.parts, "tools/call", params, optionsAfterSchema ?? options);
  }
  resumeTask(params: object, options?: RequestOptions) {
    return call(this.parts, "tasks/get", params, options);
  }
  listResources(params?: object, options?: RequestOptions) {
    return call(this.parts, "resources/list", params, options);
  }
  listResourceTemplates(params?: object, options?: RequestOptions) {
    return call(this.parts, "resources/templates/list", params, options);
  }
  readResource(params: object, options?: RequestOptions) {
    return call(this.parts, "resources/read", params, options);
  }
  subscribeResource(params: object, options?: RequestOptions) {
    return call(this.parts, "resources/subscribe", params, options);
  }
  unsubscribeResource(params: object, options?: RequestOptions) {
    return call(this.parts, "resources/unsubscribe", params, options);
  }
  listPrompts(params?: object, options?: RequestOptions) {
    return call(this.parts, "prompts/list", params, options);
  }
  getPrompt(params: object, options?: RequestOptions) {
    return call(this.parts, "prompts/get", params, options);
  }
  complete(params: object, options?: RequestOptions) {
    return call(this.parts, "completion/complete", params, options);
  }
  ping(options?: RequestOptions) {
    return call(this.parts, "ping", undefined, options);
  }
  setLoggingLevel(level: string) {
    return call(this.parts, "logging/setLevel", { level }, undefined);
  }
  request(request: InterceptedRequest, options?: RequestOptions) {
    return call(this.parts, request?.method, request?.params, options, true);
  }
  async setRoots(roots: object[]) {
    try {
      return await this.parts.connection.setRoots(roots);
    } catch (error) {
      throw withAppStack(error);
    }
  }
  on(event: string, listener: (value: never) => void) {
    return this.parts.connection.on(event, listener) as () => void;
  }
  getProtocolEra() {
    return this.protocolVersion < "2026-07-28" ? "legacy" : "modern";
  }
  snapshot() {
    return this.parts.connection.snapshot();
  }
  close(options?: { keepSession?: boolean }) {
    return this.parts.connection.close(options?.keepSession === true);
  }
}
