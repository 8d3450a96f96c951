// An MCP server in the same thread, with tools and nothing else. Through it, tools of this package join a host as any
// server's do, and a host that does without them has none of their code.
import type { CallToolResult, JSONRPCMessage, Tool } from "../types/protocol.js";
import type { Transport } from "../types/transport.js";

export interface ToolProvider {
  listTools(): Promise<Tool[]>;
  callTool(params: unknown, signal: AbortSignal): Promise<CallToolResult>;
}

type Id = string | number;
interface Incoming {
  id?: Id;
  method?: string;
  params?: { protocolVersion?: string; requestId?: Id };
}

const capabilities = { tools: { listChanged: true } };
const serverInfo = { name: "skills", version: "1" };
// The app may have pinned a revision, so it speaks both eras.
const MODERN = { supportedVersions: ["2026-07-28"], capabilities };
const UNCACHED = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
const NO_METHOD = { error: { code: -32601, message: "Method not found" } };

export class ToolServer implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  readonly #tools: ToolProvider;
  readonly #running = new Map<Id | undefined, AbortController>();
  #subscription?: { "io.modelcontextprotocol/subscriptionId": Id };

  constructor(tools: ToolProvider) {
    this.#tools = tools;
  }

  async start() {}

  async send(message: JSONRPCMessage) {
    const { id, method, params } = message as Incoming;
    if (method === "notifications/cancelled") this.#running.get(params?.requestId)?.abort();
    if (id === undefined) return;
    if (method === "subscriptions/listen") return this.#subscribe(id);
    const call = new AbortController();
    this.#running.set(id, call);
    const reply = (outcome: object) => {
      this.#running.delete(id);
      if (!call.signal.aborted) this.#emit({ id, ...outcome });
    };
    this.#answer(method, params, call.signal).then(
      (result) => reply(result ? { result: { ...UNCACHED, ...result } } : NO_METHOD),
      (error) => reply({ error: { code: -32603, message: String(error) } }),
    );
  }

  async close() {
    for (const call of this.#running.values()) call.abort();
    this.onclose?.();
    this.onmessage = undefined;
  }

  announceChange() {
    this.#emit({ method: "notifications/tools/list_changed", params: { _meta: this.#subscription ?? {} } });
  }

  async #answer(method: Incoming["method"], params: Incoming["params"], signal: AbortSignal) {
    switch (method) {
      case "server/discover":
        return MODERN;
      case "initialize":
        return { protocolVersion: params?.protocolVersion, capabilities, serverInfo };
      case "ping":
        return {};
      case "tools/list":
        return { tools: await this.#tools.listTools() };
      case "tools/call":
        return this.#tools.callTool(params, signal);
      default:
        return undefined;
    }
  }

  #subscribe(id: Id) {
    this.#subscription = { "io.modelcontextprotocol/subscriptionId": id };
    const params = { _meta: this.#subscription, notifications: { toolsListChanged: true } };
    this.#emit({ method: "notifications/subscriptions/acknowledged", params });
  }

  #emit(message: object) {
    this.onmessage?.({ jsonrpc: "2.0", ...message } as JSONRPCMessage);
  }
}
