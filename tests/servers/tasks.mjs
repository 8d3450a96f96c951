// One set of long-running tools, served as 2025-11-25 tasks by SDK 1.x and as the tasks extension by SDK 2.
// `job` works until the `finish` tool is called, so that no test waits for a fixed time.
import { InMemoryTaskMessageQueue, InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks";
import { Server as LegacyServer } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { MissingRequiredClientCapabilityError, ProtocolError, Server } from "@modelcontextprotocol/server";
import { z } from "zod";
import { MODERN } from "./revisions.mjs";
import { json } from "./workshop-tools.mjs";

export const EXTENSION = "io.modelcontextprotocol/tasks";
const INFO = { name: "jobs", version: "1.0.0" };
const POLL_MS = 25;
const inputSchema = { type: "object" };
const outputSchema = { type: "object", properties: { rows: { type: "integer" } }, required: ["rows"] };

export const jobs = (revision) => (revision === MODERN ? extensionJobs() : legacyJobs());

/** `job` takes `{ ask, pollMs }`; `finish` takes `{ taskId, status, statusMessage, result }`. */
function legacyJobs() {
  const taskStore = withoutSessions(new InMemoryTaskStore());
  const taskMessageQueue = new InMemoryTaskMessageQueue();
  const tools = [
    { name: "job", inputSchema, execution: { taskSupport: "required" } },
    { name: "report", inputSchema, outputSchema, execution: { taskSupport: "required" } },
    { name: "either", inputSchema, execution: { taskSupport: "optional" } },
    { name: "finish", inputSchema },
  ];
  const finish = async ({ taskId, status = "completed", statusMessage, result }) => {
    if (result) await taskStore.storeTaskResult(taskId, status, result);
    else await taskStore.updateTaskStatus(taskId, status, statusMessage);
    return json(null);
  };
  return () => {
    const capabilities = { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } };
    const server = new LegacyServer(INFO, { capabilities, taskStore, taskMessageQueue });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
      if (params.name === "finish" && !params.task) return finish(params.arguments);
      if (params.name === "either" && !params.task) return json("at once");
      if (params.name === "finish" || !params.task) throw new McpError(-32601, "Wrong use of `task`");
      const { ask, pollMs = POLL_MS } = params.arguments ?? {};
      const task = await extra.taskStore.createTask({ ttl: null, pollInterval: pollMs });
      const { taskId } = task;
      if (ask) {
        extra
          .sendRequest(ask, ResultSchema, { relatedTask: { taskId } })
          .then(({ _meta, ...answer }) => finish({ taskId, result: json(answer) }))
          .catch(() => {});
        await finish({ taskId, status: "input_required" });
      }
      return { task };
    });
    return server;
  };
}

/** The store gives a task only to the session that made it; a server with users would go by the user. */
function withoutSessions(store) {
  const createTask = store.createTask.bind(store);
  store.createTask = (options, requestId, request) => createTask(options, requestId, request);
  return store;
}

function extensionJobs() {
  const tasks = new Map();
  const tools = [
    { name: "job", inputSchema },
    { name: "report", inputSchema, outputSchema },
    { name: "finish", inputSchema },
  ];
  const find = (taskId) => {
    if (!tasks.has(taskId)) throw new ProtocolError(-32602, "Task not found");
    return tasks.get(taskId);
  };
  const finish = ({ taskId, status = "completed", ...rest }) =>
    Object.assign(find(taskId), { status, inputRequests: undefined, ...rest });

  return () => {
    const extensions = { [EXTENSION]: {} };
    const server = new Server(INFO, { capabilities: { tools: {}, extensions } });
    const declared = (handler) => (request, context) => {
      if (!context.mcpReq.envelope["io.modelcontextprotocol/clientCapabilities"].extensions?.[EXTENSION]) {
        throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { extensions } });
      }
      return handler(request, context);
    };
    const handle = (method, handler) =>
      server.setRequestHandler(method, { params: z.looseObject({ taskId: z.string() }) }, declared(handler));

    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler(
      "tools/call",
      declared(({ params }) => {
        if (params.name === "finish") return finish(params.arguments) && json(null);
        const { ask, pollMs = POLL_MS } = params.arguments ?? {};
        const now = new Date().toISOString();
        const task = { taskId: crypto.randomUUID(), status: "working", createdAt: now, lastUpdatedAt: now };
        Object.assign(task, { ttlMs: null, pollIntervalMs: pollMs });
        tasks.set(task.taskId, { ...task, ...(ask && { status: "input_required", inputRequests: { ask } }) });
        return { resultType: "task", ...task };
      }),
    );
    handle("tasks/get", ({ taskId }) => {
      const task = find(taskId);
      // An answer takes a few polls to show, which the extension allows.
      if (task.answered && task.answered.polls++ === 2)
        finish({ taskId, result: json(task.answered.answer) });
      return { ...task, answered: undefined };
    });
    handle("tasks/update", ({ taskId }, { mcpReq }) => {
      find(taskId).answered = { answer: mcpReq.inputResponses.ask, polls: 0 };
      return {};
    });
    handle("tasks/cancel", ({ taskId }) => finish({ taskId, status: "cancelled" }) && {});
    return server;
  };
}
