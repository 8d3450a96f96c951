// A conversation that passes through every position of the protocol: the app's side and the server's.
import { CAPABILITIES, SERVER_INFO, serveFeature, textResult, tool } from "../mock/features.mjs";
import { FILLED, FORM, LINK, SAMPLED, SAMPLING } from "../mock/requests.mjs";

export const CALLBACKS = {
  onElicitForm: () => FILLED,
  onElicitUrl: () => ({ action: "accept" }),
  onSampling: () => SAMPLED,
  roots: [{ uri: "file:///project" }],
};

export const CALLS = [
  (client) => client.listTools(),
  (client) => client.setLoggingLevel("debug"),
  (client) => client.subscribeResource({ uri: "mock://note" }),
  ...["typed", "ask", "task", "fail"].map(
    (name) => (client) =>
      client.callTool({ name, arguments: { text: "é" } }, { onProgress() {}, onTask() {} }),
  ),
  (client) => client.listResources(),
  (client) => client.listResourceTemplates(),
  (client) => client.readResource({ uri: "mock://note" }),
  (client) => client.listPrompts(),
  (client) => client.getPrompt({ name: "greet" }),
  (client) =>
    client.complete({ ref: { type: "ref/prompt", name: "greet" }, argument: { name: "a", value: "" } }),
  (client) => client.ping(),
];

const TYPED = tool("typed", {
  inputSchema: { type: "object", properties: { text: { type: "string", "x-mcp-header": "Text" } } },
  outputSchema: {
    type: "object",
    properties: { n: { $ref: "#/$defs/n" } },
    $defs: { n: { type: "integer", minimum: 0 } },
  },
});
const QUESTIONS = { form: FORM, link: LINK, sampling: SAMPLING, roots: { method: "roots/list" } };
const TASK = {
  taskId: "t",
  status: "working",
  createdAt: "2026-01-01T00:00:00Z",
  ttlMs: 1000,
  pollIntervalMs: 1,
  pollInterval: 1,
};
const notice = (name, params) => ({ method: `notifications/${name}`, params });

/** What the server says to `request`, as messages by the name of their position. */
export function answer(isModern, { id, method, params = {} }) {
  const reply = (result) => ({
    id,
    result: isModern ? { resultType: "complete", ttlMs: 50, ...result } : result,
  });
  const fail = (code, message) => ({ id, error: { code, message, data: { supported: ["2025-11-25"] } } });
  const changes = {
    changed: notice("tools/list_changed", {}),
    updated: notice("resources/updated", { uri: "mock://note" }),
  };
  const tasks = { requests: { tools: { call: {} } } };

  switch (method === "tools/call" ? params.name : method) {
    case "server/discover":
      if (!isModern) return { probe: fail(-32601, "Method not found") };
      return {
        probe: reply({
          supportedVersions: ["2026-07-28"],
          capabilities: CAPABILITIES,
          _meta: { "io.modelcontextprotocol/serverInfo": SERVER_INFO },
        }),
      };
    case "initialize":
      return {
        initialize: reply({
          protocolVersion: "2025-11-25",
          capabilities: { ...CAPABILITIES, tasks },
          serverInfo: SERVER_INFO,
        }),
      };
    case "subscriptions/listen":
      return {
        acknowledged: notice("subscriptions/acknowledged", {
          notifications: params.notifications,
          _meta: { "io.modelcontextprotocol/subscriptionId": id },
        }),
        ...changes,
      };
    case "resources/subscribe":
      return { ...changes, subscribed: reply({}) };
    case "logging/setLevel":
    case "ping":
      return { [method]: reply({}) };
    case "tools/list":
      if (params.cursor === undefined) return { "first page": reply({ tools: [TYPED], nextCursor: "more" }) };
      return { "last page": reply({ tools: [tool("task", { execution: { taskSupport: "required" } })] }) };
    case "typed":
      return {
        progress: notice("progress", { progressToken: params._meta?.progressToken, progress: 1, total: 2 }),
        log: notice("message", { level: "error", data: "hi" }),
        result: reply({ ...textResult("done"), structuredContent: { n: 1 } }),
      };
    case "ask":
      if (params.inputResponses) return { answered: reply(textResult("done")) };
      if (isModern)
        return {
          questions: reply({ resultType: "input_required", inputRequests: QUESTIONS, requestState: "s" }),
        };
      return {
        ...Object.fromEntries(
          Object.entries(QUESTIONS).map(([name, question]) => [name, { id: name, ...question }]),
        ),
        cancelled: notice("cancelled", { requestId: "link" }),
        answered: reply(textResult("done")),
      };
    case "task":
      return { task: reply(isModern ? { ...TASK, resultType: "task" } : { task: TASK }) };
    case "tasks/get":
      return { "task status": reply({ ...TASK, status: "completed", result: textResult("done") }) };
    case "tasks/result":
      return { "task result": reply(textResult("done")) };
    case "fail":
      return { error: fail(-32602, "No") };
    default:
      return method && id !== undefined
        ? { [method]: serveFeature({ kind: method, params, reply, fail }) }
        : {};
  }
}
