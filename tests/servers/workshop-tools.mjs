// The workshop's tools. Most do what their arguments say, so that a test shows the whole exchange.
import { inputRequired, ProtocolError, UrlElicitationRequiredError } from "@modelcontextprotocol/server";
import { MODERN } from "./revisions.mjs";

export const json = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const aborted = (signal) =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", resolve)));

/** A request to the client in the older eras. Beside a JSON reply it has to travel on the GET stream. */
const send = ({ server, mcpReq, replies }, request, options) =>
  replies === "json" ? server.request(request, options) : mcpReq.send(request, options);

/** Asks the client each round of requests in turn, the way of this era, and finishes with all the answers. */
export async function askThen(context, rounds, finish) {
  if (context.revision !== MODERN) {
    const answers = [];
    for (const round of rounds) {
      answers.push(...(await Promise.all(round.map((request) => send(context, request)))));
    }
    return finish(answers);
  }
  const { asked, answers } = JSON.parse(context.mcpReq.requestState() ?? '{ "asked": 0, "answers": [] }');
  answers.push(...(rounds[asked - 1] ?? []).map((_, index) => context.mcpReq.inputResponses[`q${index}`]));
  if (asked === rounds.length) return finish(answers);
  return inputRequired({
    inputRequests: Object.fromEntries(rounds[asked].map((request, index) => [`q${index}`, request])),
    requestState: JSON.stringify({ asked: asked + 1, answers }),
  });
}

const header = (type, name) => ({ type, "x-mcp-header": name });

export const TOOLS = {
  echo: { run: (values) => json(values) },
  "größe messen": { run: () => json("measured") },
  reply: { run: ({ result }) => result },
  weather: {
    outputSchema: {
      type: "object",
      properties: { degrees: { type: "number" }, days: { type: "array", items: { enum: ["sun", "rain"] } } },
      required: ["degrees"],
    },
    run: ({ result }) => ({ content: [], ...result }),
  },
  route: {
    inputSchema: {
      type: "object",
      properties: {
        region: header("string", "Region"),
        shard: header("integer", "Shard"),
        options: { type: "object", properties: { dry: header("boolean", "Dry-Run") } },
      },
    },
    run: (values) => json(values),
  },
  fail: {
    run({ code, message, data }) {
      throw new ProtocolError(code, message, data);
    },
  },
  ask: { run: ({ rounds }, context) => askThen(context, rounds, json) },
  capabilities: {
    run: (_, { server, mcpReq }) =>
      json({
        capabilities:
          mcpReq.envelope?.["io.modelcontextprotocol/clientCapabilities"] ?? server.getClientCapabilities(),
        clientInfo: mcpReq.envelope?.["io.modelcontextprotocol/clientInfo"] ?? server.getClientVersion(),
        meta: mcpReq._meta,
      }),
  },
  count: {
    async run({ total, everyMs = 0 }, { mcpReq }) {
      for (let progress = 1; progress <= total; progress++) {
        const params = {
          progressToken: mcpReq._meta.progressToken,
          progress,
          total,
          message: `Step ${progress}`,
        };
        await mcpReq.notify({ method: "notifications/progress", params });
        await pause(everyMs);
      }
      return json(total);
    },
  },
  log: {
    async run({ levels }, { mcpReq }) {
      for (const level of levels) await mcpReq.log(level, { said: level }, "bench");
      return json(null);
    },
  },
  hang: {
    async run({ key }, { state, mcpReq }) {
      state.calls.set(key, [...(state.calls.get(key) ?? []), "started"]);
      await aborted(mcpReq.signal);
      state.calls.get(key).push("cancelled");
      return json(null);
    },
  },
  history: { run: ({ key }, { state }) => json(state.calls.get(key) ?? []) },
  /** Announces an event. A `tool` is added first, and behaves as `reply` does. */
  announce: {
    async run({ event, uri, tool }, { notify, state }) {
      if (tool) state.added.push(tool);
      if (event) await notify[event](uri);
      return json(null);
    },
  },

  // The rest are for the older eras.
  "root-changes": { run: (_, { state }) => json(state.rootChanges) },
  withdraw: {
    async run({ request, key }, context) {
      const withdrawn = new AbortController();
      context.state.calls.set(key, withdrawn);
      return json(await send(context, request, { signal: withdrawn.signal }).catch(() => "withdrawn"));
    },
  },
  "withdraw-now": { run: ({ key }, { state }) => json(state.calls.get(key).abort() ?? null) },
  locked: {
    run({ elicitationId, url }, { state }) {
      if (state.opened.has(elicitationId)) return json("unlocked");
      throw new UrlElicitationRequiredError([
        { mode: "url", message: "Sign the lease.", elicitationId, url },
      ]);
    },
  },
  unlock: {
    async run({ elicitationId, silently }, { state, server }) {
      state.opened.add(elicitationId);
      if (!silently) await server.createElicitationCompletionNotifier(elicitationId)();
      return json(null);
    },
  },
  "cut-stream": {
    async run(_, { http, mcpReq }) {
      const report = (progress) =>
        mcpReq.notify({
          method: "notifications/progress",
          params: { progressToken: mcpReq._meta.progressToken, progress },
        });
      await report(1);
      http.closeSSE();
      await report(2);
      return json("after the cut");
    },
  },
};
