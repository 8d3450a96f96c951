// A Streamable HTTP server with sessions (2025-03-26 to 2025-11-25).
import { CAPABILITIES, SERVER_INFO, serveFeature } from "./features.mjs";
import { startOrigin } from "./origin.mjs";

const sessionNotFound = (x) => x.fail(-32001, "Session not found", 404);

/**
 * `on` maps an exchange kind to a handler that replaces the normal answer within a session.
 * `intercept(x, proceed)` sees everything first, and calls `proceed(x)` for whatever it leaves alone.
 * `onStaleSession` answers a request whose session the server does not know.
 */
export async function legacy({
  version = "2025-11-25",
  cors,
  tools,
  on = {},
  intercept,
  onStaleSession = sessionNotFound,
} = {}) {
  const sessions = new Map();
  const awaitingAnswer = new Map();
  let serial = 0;

  const route = (x) => (intercept ? intercept(x, dispatch) : dispatch(x));

  function dispatch(x) {
    if (x.kind === "initialize") return initialize(x);
    if (!x.sessionId) return x.fail(-32000, "Bad Request: no valid session", 400);
    x.session = sessions.get(x.sessionId);
    if (!x.session) return onStaleSession(x);
    return on[x.kind] ? on[x.kind](x, server) : serve(x);
  }

  function openSession(streams = []) {
    const sessionId = `session-${++serial}`;
    sessions.set(sessionId, { subscriptions: new Set(), streams });
    return sessionId;
  }

  function initialize(x) {
    if (!x.hasOwnSession) x.res.setHeader("mcp-session-id", openSession());
    x.reply({ protocolVersion: version, capabilities: CAPABILITIES, serverInfo: SERVER_INFO });
  }

  function serve(x) {
    switch (x.kind) {
      case "GET":
        return x.session.streams.push(x.startStream().write("retry: 200\n\n"));
      case "DELETE": // leaves the session's streams open, so that hanging up is the client's job
        sessions.delete(x.sessionId);
        return x.send(200);
      case "response":
        awaitingAnswer.get(x.id)?.(x.message);
        return x.send(202);
      case "resources/subscribe":
        x.session.subscriptions.add(x.params.uri);
        return x.reply({});
      case "resources/unsubscribe":
        x.session.subscriptions.delete(x.params.uri);
        return x.reply({});
      case "logging/setLevel":
        x.session.level = x.params.level;
        return x.reply({});
      case "ping":
        return x.reply({});
      default:
        return x.id === undefined ? x.send(202) : serveFeature(x, tools);
    }
  }

  function notify(message, wanted = () => true) {
    const streams = [...sessions.values()]
      .filter(wanted)
      .map((session) => session.streams.findLast(({ open }) => open));
    return streams.filter(Boolean).map((stream) => stream.event(message)).length;
  }

  const server = Object.assign(await startOrigin(route, cors), {
    serve,
    sessions,
    openSession,
    /** Puts any message on the notification streams. */
    notify,
    /** The two announce actions return the number of streams that the notification went out on. */
    announceTools: () => notify({ method: "notifications/tools/list_changed" }),
    announceResource: (uri) =>
      notify({ method: "notifications/resources/updated", params: { uri } }, (session) =>
        session.subscriptions.has(uri),
      ),
    openStreams: () => server.stillOpen("GET"),
    dropStreams(how) {
      for (const stream of server.seen("GET")) if (stream.open) stream[how]();
    },
    restart() {
      sessions.clear();
      server.dropConnections();
    },
    /** Puts `request` to the client during the call `x`, then finishes the call with `finish(answer)`. */
    async ask(x, request, finish) {
      const id = `ask-${++serial}`;
      const answered = new Promise((resolve) => awaitingAnswer.set(id, resolve));
      x.startStream().event({ id, ...request });
      const { result } = await answered;
      x.event(x.envelope(finish(result))).end();
    },
    /** Every successful answer that the client gave to an ask(). */
    answers: () => server.seen("response").flatMap(({ message }) => message.result ?? []),
  });
  return server;
}
