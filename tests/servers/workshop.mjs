// The server that the suite of behaviours talks to, on the official SDK. It runs in Node and in a worker.
import { McpServer, ProtocolError } from "@modelcontextprotocol/server";
import { MODERN } from "./revisions.mjs";
import { askThen, TOOLS } from "./workshop-tools.mjs";

const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
};
const PAGE_SIZE = 4;
export const COLOURS = ["amber", "azure", "beige", "black", "coral", "cream", "green", "ivory", "khaki"];
export const NAME_FORM = {
  message: "Who are you?",
  requestedSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
};

const paged = (key, items) => (request) => {
  const start = Number(request.params?.cursor ?? 0);
  const end = start + PAGE_SIZE;
  return { [key]: items().slice(start, end), ...(end < items().length && { nextCursor: `${end}` }) };
};

/**
 * Returns a factory of servers that share one state, as 2026-07-28 makes a server for each request.
 * `replies: "json"` says that a response cannot carry other messages; `cache` is the hint on lists and reads.
 */
export function workshop({ revision, replies, cache }) {
  const state = { calls: new Map(), added: [], reads: 0, rootChanges: 0, opened: new Set() };
  const tools = () => [
    ...Object.entries(TOOLS).map(([name, { run, ...tool }]) => ({
      name,
      inputSchema: { type: "object" },
      ...tool,
    })),
    ...state.added,
  ];

  /** `notify` is the HTTP handler's, which in 2026-07-28 holds the listeners in the server's place. */
  return (notify) => {
    const mcp = new McpServer(
      { name: "workshop", version: "1.2.3" },
      {
        capabilities: CAPABILITIES,
        instructions: "Measure twice.",
        ...(revision !== MODERN && { supportedProtocolVersions: [revision] }),
      },
    );
    // The SDK checks Mcp-Param headers against what this gives.
    mcp.toolInputSchemaJson = (name) => tools().find((tool) => tool.name === name)?.inputSchema;
    const { server } = mcp;
    const subscribed = new Set();
    notify ??= {
      toolsChanged: () => server.sendToolListChanged(),
      promptsChanged: () => server.sendPromptListChanged(),
      resourcesChanged: () => server.sendResourceListChanged(),
      resourceUpdated: (uri) =>
        (revision === MODERN || subscribed.has(uri)) && server.sendResourceUpdated({ uri }),
    };
    const handle = (method, handler) =>
      server.setRequestHandler(method, (request, context) =>
        handler(request, { ...context, server, state, notify, revision, replies }),
      );
    const list = (method, key, items) =>
      handle(method, (request) => ({ ...paged(key, items)(request), ...cache }));

    list("tools/list", "tools", tools);
    list("prompts/list", "prompts", () => COLOURS.map((name) => ({ name })));
    list("resources/list", "resources", () => COLOURS.map((name) => ({ name, uri: `paint://${name}` })));
    list("resources/templates/list", "resourceTemplates", () =>
      COLOURS.map((name) => ({ name, uriTemplate: `paint://${name}/{shade}{?finish}` })),
    );
    handle("tools/call", ({ params }, context) => {
      const tool = state.added.some(({ name }) => name === params.name) ? TOOLS.reply : TOOLS[params.name];
      if (!tool) throw new ProtocolError(-32602, `Unknown tool: ${params.name}`);
      return tool.run(params.arguments ?? {}, context);
    });
    handle("resources/read", ({ params: { uri } }, context) => {
      const contents = (content) => ({ contents: [{ uri, ...content }], ...cache });
      if (uri === "binary://bytes") return contents({ blob: "AAEC/w==" });
      if (uri === "count://reads") return contents({ text: `${++state.reads}` });
      if (uri === "hang://once") {
        if (state.calls.has(uri)) return contents({ text: "The second time" });
        return TOOLS.hang.run({ key: uri }, context).then(() => contents({ text: "The first time" }));
      }
      if (uri === "ask://name") return askName(context, (name) => contents({ text: name }));
      if (uri.startsWith("paint://")) return contents({ text: `Contents of ${uri}` });
      throw new ProtocolError(-32602, "No such resource", { uri });
    });
    handle("prompts/get", ({ params }, context) => {
      const prompt = (text) => ({ messages: [{ role: "user", content: { type: "text", text } }] });
      if (params.name === "ask") return askName(context, prompt);
      return prompt(`Paint the ${params.arguments.thing} ${params.name}.`);
    });
    handle("completion/complete", ({ params }) => ({
      completion: { values: COLOURS.filter((name) => name.startsWith(params.argument.value)) },
    }));
    if (revision !== MODERN) {
      handle("resources/subscribe", ({ params }) => subscribed.add(params.uri) && {});
      handle("resources/unsubscribe", ({ params }) => subscribed.delete(params.uri) && {});
      server.setNotificationHandler("notifications/roots/list_changed", () => state.rootChanges++);
    }
    return mcp;
  };
}

const askName = (context, finish) =>
  askThen(context, [[{ method: "elicitation/create", params: NAME_FORM }]], ([answer]) =>
    finish(answer.content.name),
  );
