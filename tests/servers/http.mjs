// The official SDK's Streamable HTTP, in one revision.
import { randomUUID } from "node:crypto";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { front } from "./front.mjs";
import { MODERN } from "./revisions.mjs";
import { workshop } from "./workshop.mjs";

const QUIET = { warn() {}, error() {}, info() {}, debug() {} };

/** `replies` is "sse" or "json". With `resumable`, events have ids. Other settings are the workshop's. */
export function serveHttp(settings, factory = workshop(settings)) {
  return settings.revision === MODERN ? stateless(settings, factory) : withSessions(settings, factory);
}

async function stateless({ replies = "sse", legacy = "reject" }, factory) {
  const handler = createMcpHandler(() => factory(handler.notify), {
    legacy,
    responseMode: replies,
    logger: QUIET,
  });
  return front(toNodeHandler(handler));
}

async function withSessions({ replies, resumable }, factory) {
  const sessions = new Map();
  const server = await front(async (request, response, message) => {
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    let transport = sessions.get(id);
    if (!transport) {
      transport = new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        enableJsonResponse: replies === "json",
        onsessioninitialized: (id) => sessions.set(id, transport),
        onsessionclosed: (id) => sessions.delete(id),
        ...(resumable && { eventStore: eventStore(), retryInterval: 20 }),
      });
      await factory().connect(transport);
    }
    await transport.handleRequest(request, response, message);
  });
  const endSessions = () => {
    for (const transport of sessions.values()) transport.close();
    sessions.clear();
  };
  return {
    ...server,
    sessions,
    endSessions,
    stop() {
      endSessions();
      server.stop();
    },
  };
}

function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => `${events.push({ stream, message }) - 1}`,
    async replayEventsAfter(lastId, { send }) {
      const { stream } = events[lastId];
      for (const [id, event] of events.entries()) {
        if (id > Number(lastId) && event.stream === stream) await send(`${id}`, event.message);
      }
      return stream;
    },
  };
}
