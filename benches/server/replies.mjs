// An MCP server for both eras that does as little as it can: each result is serialised once and kept.
import * as inputs from "../inputs.mjs";

const SERVER_INFO = { name: "bench", version: "1.0.0" };
const CAPABILITIES = { tools: {}, prompts: {} };
const UNCACHED = { ttlMs: 0, cacheScope: "private" };

const text = (text) => ({ content: [{ type: "text", text }] });
const table = (size, broken) => ({
  content: [],
  structuredContent: { rows: [...inputs.rows(size), ...(broken ? [{ id: "wrong" }] : [])] },
});

const RESULTS = {
  "server/discover": () => ({
    supportedVersions: ["2026-07-28"],
    capabilities: CAPABILITIES,
    _meta: { "io.modelcontextprotocol/serverInfo": SERVER_INFO },
    ...UNCACHED,
  }),
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: CAPABILITIES, serverInfo: SERVER_INFO }),
  "tools/list": (size) => ({ tools: inputs.tools(size), ...UNCACHED }),
  conversation: (size) => ({ messages: inputs.messages(size) }),
  small: () => text("done"),
  progress: () => text("done"),
  blob: (size) => ({ content: [{ type: "image", mimeType: "image/png", data: inputs.blob(size) }] }),
  text: (size) => text(inputs.foreignText(size)),
  rows: table,
  strictRows: table,
};

const QUESTIONS = {
  sample: (size) => ({
    method: "sampling/createMessage",
    params: { messages: inputs.messages(size), maxTokens: 100 },
  }),
  elicit: (size) => ({
    method: "elicitation/create",
    params: { mode: "form", message: "Fill this in", requestedSchema: inputs.form(size).schema },
  }),
};

const kept = new Map();

function keep(key, make) {
  if (!kept.has(key)) kept.set(key, { json: JSON.stringify(make()) });
  return kept.get(key);
}

/**
 * Returns the function that takes a client's messages. It answers through `send(envelope, field, body)`: the
 * message is `envelope` with `body.json` as its `field`. With `era` 2025 it does not know `server/discover`.
 */
export function createServer({ era = 2026, toolCount = 0 } = {}) {
  let waiting;
  return (message, send) => {
    const { id, method, params } = message;
    if (id === undefined) return;
    const modern = params?._meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined;
    const { size = toolCount, broken = false } = params?.arguments ?? {};
    const name = params?.name ?? method;
    const reply = (id, key, make) =>
      send(
        { jsonrpc: "2.0", id },
        "result",
        keep(`${modern} ${key}`, () => ({ ...(modern && { resultType: "complete" }), ...make() })),
      );
    // The result repeats a part of the answer, so that the client can check that it arrived.
    const thank = (id, { content }) =>
      reply(id, `thanks ${content.text ?? content.field0}`, () => text(content.text ?? content.field0));

    if (!method) thank(waiting, message.result);
    else if (params?.inputResponses) thank(id, params.inputResponses.question);
    else if (name in QUESTIONS && modern) {
      const inputRequests = () => ({ question: QUESTIONS[name](size) });
      reply(id, `${name} ${size}`, () => ({ resultType: "input_required", inputRequests: inputRequests() }));
    } else if (name in QUESTIONS) {
      waiting = id;
      const envelope = { jsonrpc: "2.0", id: `question ${id}`, method: QUESTIONS[name](0).method };
      send(
        envelope,
        "params",
        keep(`${name} ${size}`, () => QUESTIONS[name](size).params),
      );
    } else if (name in RESULTS && !(modern && era === 2025)) {
      reply(id, `${name} ${size} ${broken}`, () => RESULTS[name](Number(size), broken));
    } else {
      send(
        { jsonrpc: "2.0", id },
        "error",
        keep("unknown", () => ({ code: -32601, message: "Method not found" })),
      );
    }
  };
}

/** A transport to a server in the same thread. Params and results cross it as JSON text, as on a wire. */
export function memoryTransport(options) {
  const receive = createServer(options);
  const send = (message, field, body) =>
    queueMicrotask(() => {
      message[field] = JSON.parse(body.json);
      transport.onmessage?.(message);
    });
  const transport = {
    era: options?.era,
    // Without this, @ai-sdk/mcp does not try the 2026 era.
    supportsProtocolVersionDiscovery: true,
    async start() {},
    async send(message) {
      receive(JSON.parse(JSON.stringify(message)), send);
    },
    async close() {
      transport.onclose?.();
    },
  };
  return transport;
}
