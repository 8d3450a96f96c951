// An in-memory server whose every answer a test decides, and a host around some.
import { createHost } from "mcp-wasm-client/host";

export const FORMATS = ["openai-chat", "openai-responses", "anthropic", "gemini"];

export const tool = (name, rest) => ({ name, inputSchema: { type: "object" }, ...rest });
export const said = (text) => ({ content: [{ type: "text", text }] });

export function deferred() {
  const settlers = {};
  const promise = new Promise((resolve) => Object.assign(settlers, { resolve }));
  return { promise, ...settlers };
}

/** `handlers` maps a method to its answer. By default a tool says its name and arguments. */
export function fakeServer(tools, handlers) {
  let current;
  const server = {
    tools,
    calls: [],
    open: new Set(),
    notify: (method, params) =>
      current.onmessage({ jsonrpc: "2.0", method: `notifications/${method}`, params }),
    hangUp: () => current.onclose(),
    setTools(changed) {
      server.tools = changed;
      server.notify("tools/list_changed");
    },
    transport() {
      const transport = {
        start: async () => void server.open.add(transport),
        close: async () => void server.open.delete(transport),
        async send({ id, method, params }) {
          if (id === undefined) return;
          if (method === "tools/call") server.calls.push({ name: params.name, arguments: params.arguments });
          const reply = (body) =>
            transport.onmessage?.(JSON.parse(JSON.stringify({ jsonrpc: "2.0", id, ...body })));
          if (!answers[method])
            return queueMicrotask(() => reply({ error: { code: -32601, message: "No such method" } }));
          Promise.resolve(params)
            .then(answers[method])
            .then(
              (result) => reply({ result }),
              ({ message }) => reply({ error: { code: -32603, message } }),
            );
        },
      };
      current = transport;
      return transport;
    },
  };
  const changing = { listChanged: true };
  const answers = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      serverInfo: { name: "fake", version: "1" },
      capabilities: { tools: changing, resources: changing, prompts: changing },
    }),
    "tools/list": () => ({ tools: server.tools }),
    "tools/call": (params) => said(`${params.name} ${JSON.stringify(params.arguments)}`),
    ...handlers,
  };
  return server;
}

/** A host that closes with the test. `asked` and `audit` collect what it asks and records. */
export async function hostOf(t, servers, { approve = () => true, ...options } = {}) {
  const [asked, audit] = [[], []];
  const host = await createHost({
    servers,
    approve(call, context) {
      asked.push(call);
      return approve(call, context);
    },
    ...options,
  });
  t.after(() => host.close());
  host.on("audit", (event) => audit.push(event));
  return { host, asked, audit };
}

export const nextEvent = (host, name, wanted = () => true) =>
  new Promise((resolve) => host.on(name, (event) => wanted(event) && resolve(event)));

export const statusOf = (host) => host.servers()[0].status;

/** Of the servers' tools alone. */
export const namesOf = async (host, query) =>
  (await host.tools("anthropic", { readResource: false, ...query })).map(({ name }) => name);

/** A model's turn that makes these `[name, arguments]` calls, with ids c0, c1, ... */
export function turnOf(format, calls) {
  const each = (shape) => calls.map(([name, input = {}], index) => shape(`c${index}`, name, input));
  const json = (input) => (typeof input === "string" ? input : JSON.stringify(input));
  return {
    "openai-chat": () => ({
      role: "assistant",
      content: null,
      tool_calls: each((id, name, input) => ({
        type: "function",
        id,
        function: { name, arguments: json(input) },
      })),
    }),
    "openai-responses": () =>
      each((call_id, name, input) => ({ type: "function_call", call_id, name, arguments: json(input) })),
    anthropic: () => ({
      role: "assistant",
      content: each((id, name, input) => ({ type: "tool_use", id, name, input })),
    }),
    gemini: () => ({
      role: "model",
      parts: each((id, name, args) => ({ functionCall: { id, name, args } })),
    }),
  }[format]();
}

/** Runs the calls as one turn, and gives the text of each result. */
export async function run(host, calls, options) {
  const results = await host.runToolCalls("openai-chat", turnOf("openai-chat", calls), options);
  return results.map(({ content }) => content);
}

/** `{ name, schema }` for each item of a request's `tools`. */
export const declared = (tools) =>
  tools
    .flatMap((item) => item.functionDeclarations ?? item.function ?? item)
    .map((item) => ({
      name: item.name,
      schema: item.parameters ?? item.input_schema ?? item.parametersJsonSchema,
    }));
