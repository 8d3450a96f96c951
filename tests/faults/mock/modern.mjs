// A stateless 2026-07-28 server. Offers the same actions as the legacy mock.
import { CAPABILITIES, SERVER_INFO, serveFeature } from "./features.mjs";
import { startOrigin } from "./origin.mjs";

const VERSION = "2026-07-28";
const META = "io.modelcontextprotocol/";
const CACHEABLE = ["server/discover", "tools/list", "resources/read"];

export async function modern({ cors, tools, on = {}, intercept } = {}) {
  const route = (x) => (intercept ? intercept(x, dispatch) : dispatch(x));

  function dispatch(x) {
    if (x.verb !== "POST") return x.send(405);
    if (x.id === undefined) return x.send(202);
    const requested = x.params._meta?.[`${META}protocolVersion`] ?? x.params.protocolVersion;
    if (requested !== VERSION)
      return x.fail(-32022, "Unsupported protocol version", 400, { supported: [VERSION], requested });
    if (!headersMatch(x)) return x.fail(-32020, "Header mismatch", 400);

    const cache = CACHEABLE.includes(x.kind) && { ttlMs: 0, cacheScope: "private" };
    x.envelope = (result) => ({
      jsonrpc: "2.0",
      id: x.id,
      result: { resultType: "complete", ...cache, ...result },
    });
    return on[x.kind] ? on[x.kind](x, server) : serve(x);
  }

  function serve(x) {
    switch (x.kind) {
      case "server/discover":
        return x.reply({
          supportedVersions: [VERSION],
          capabilities: CAPABILITIES,
          _meta: { [`${META}serverInfo`]: SERVER_INFO },
        });
      case "subscriptions/listen":
        return emit(x.startStream(), "notifications/subscriptions/acknowledged", {
          notifications: x.params.notifications,
        });
      default:
        return serveFeature(x, tools);
    }
  }

  const streams = () => server.seen("subscriptions/listen").filter(({ open }) => open);
  const emit = (x, method, params) =>
    x.event({ method, params: { ...params, _meta: { [`${META}subscriptionId`]: x.id } } });
  const notify = (method, params, wanted) =>
    streams()
      .filter((x) => wanted(x.params.notifications ?? {}))
      .map((x) => emit(x, method, params)).length;

  const server = Object.assign(await startOrigin(route, cors), {
    serve,
    announceTools: () => notify("notifications/tools/list_changed", {}, (filter) => filter.toolsListChanged),
    announceResource: (uri) =>
      notify("notifications/resources/updated", { uri }, (filter) =>
        filter.resourceSubscriptions?.includes(uri),
      ),
    openStreams: () => streams().length,
    dropStreams(how) {
      for (const stream of streams()) stream[how]();
    },
    restart: () => server.dropConnections(),
    ask(x, request, finish) {
      if (x.params.requestState) return x.reply(finish(x.params.inputResponses?.question));
      x.reply({ resultType: "input_required", inputRequests: { question: request }, requestState: "asked" });
    },
    answers: () => server.seen("tools/call").flatMap(({ params }) => params.inputResponses?.question ?? []),
  });
  return server;
}

function headersMatch({ headers, kind, params }) {
  const name = { "tools/call": params.name, "prompts/get": params.name, "resources/read": params.uri }[kind];
  return (
    headers["mcp-protocol-version"] === VERSION &&
    headers["mcp-method"] === kind &&
    (!name || headers["mcp-name"] === name)
  );
}
