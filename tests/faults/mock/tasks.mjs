// Makes a mock's tool `job` a task, in either era. It works until `job.finish()`.

import { CAPABILITIES, SERVER_INFO, textResult, tool } from "./features.mjs";

const TASK_CAPABILITIES = {
  ...CAPABILITIES,
  tasks: { cancel: {}, requests: { tools: { call: {} } } },
  extensions: { "io.modelcontextprotocol/tasks": {} },
};

/** Gives handlers by kind of message, which suit the HTTP mocks and `pipe()`. */
export function taskJob(era) {
  const isModern = era === "modern";
  let status = "working";
  const account = () => ({ taskId: "t1", status, pollInterval: 10, pollIntervalMs: 10 });
  const create = (x) => x.reply(isModern ? { resultType: "task", ...account() } : { task: account() });
  const greetings = {
    modern: {
      "server/discover": (x) =>
        x.reply({ supportedVersions: ["2026-07-28"], capabilities: TASK_CAPABILITIES }),
    },
    legacy: {
      initialize(x) {
        x.res?.setHeader("mcp-session-id", x.server.openSession());
        x.reply({ protocolVersion: "2025-11-25", capabilities: TASK_CAPABILITIES, serverInfo: SERVER_INFO });
      },
    },
  };
  const on = {
    ...greetings[era],
    "tools/list": (x) => x.reply({ tools: [tool("job", { execution: { taskSupport: "required" } })] }),
    "tools/call": (x) => (isModern || x.params.task ? create(x) : x.fail(-32601, "It needs a task")),
    "tasks/get": (x) =>
      x.reply({ ...account(), ...(status === "completed" && { result: textResult("done") }) }),
    "tasks/result": (x) => x.reply(textResult("done")),
    "tasks/cancel": (x) => x.reply({}),
  };
  const intercept = (x, proceed) => (x.kind === "initialize" && !isModern ? on.initialize(x) : proceed(x));
  return { on, intercept, create, finish: () => (status = "completed") };
}
