// The benchmark's server on loopback, in a process of its own. It tells its parent its origin.
//
//   /2026          Streamable HTTP       /sse       HTTP+SSE
//   /2025          with a session        /socket    WebSocket
//   /guarded       with OAuth            /sign-ins  how many tokens were issued
//   /requests      gives and clears the list of requests whose query is `?log`
//   /round-trips   gives and clears the length of the longest chain of requests whose query is `?far`
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { pieces, writeAll } from "./bytes.mjs";
import { createServer } from "./replies.mjs";

const STREAMED_TOOLS = ["blob", "progress"];
const EVENT_STREAM = { "content-type": "text/event-stream" };
const JSON_BODY = { "content-type": "application/json" };

const servers = { 2025: createServer({ era: 2025 }), 2026: createServer() };
const legacyStreams = [];
const progressTemplates = new Map();
const requests = [];
let signIns = 0;
let trips = { answered: 0 };

/** A request counts as waiting on all that were answered before it came. The delay lets parallel ones overlap. */
async function countTrip() {
  const [counts, trip] = [trips, trips.answered + 1];
  await sleep(200);
  counts.answered = Math.max(counts.answered, trip);
}

const event = (...message) => pieces("event: message\ndata: ", ...message, "\n\n");

/** The notifications as text, cut where the caller's token goes. */
function progressTemplate(total) {
  if (!progressTemplates.has(total)) {
    const events = Array.from({ length: total }, (_, index) => {
      const params = { progressToken: "TOKEN", progress: index + 1, total };
      return `event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params })}\n\n`;
    });
    progressTemplates.set(total, events.join("").split('"TOKEN"'));
  }
  return progressTemplates.get(total);
}

function answer(message, response, era) {
  const { id, params } = message;
  if (id === undefined) return response.writeHead(202).end();
  servers[era](message, (...reply) => {
    const streamed = STREAMED_TOOLS.includes(params?.name);
    const body = streamed ? event(...reply) : pieces("", ...reply, "");
    if (params?.name === "progress") {
      body.unshift(progressTemplate(params.arguments.size).join(JSON.stringify(params._meta.progressToken)));
    }
    const length = () => body.reduce((sum, piece) => sum + piece.length, 0);
    response.writeHead(
      reply[1] === "error" ? 400 : 200,
      streamed ? EVENT_STREAM : { ...JSON_BODY, "content-length": length() },
    );
    writeAll(response, body);
    response.end();
  });
}

const DOCUMENTS = {
  "/requests": () => requests.splice(0),
  "/sign-ins": () => signIns,
  "/round-trips"() {
    const { answered } = trips;
    trips = { answered: 0 };
    return answered;
  },
  "/.well-known/oauth-protected-resource/guarded": () => ({
    resource: `${origin}/guarded`,
    authorization_servers: [origin],
  }),
  "/.well-known/oauth-authorization-server": () => ({
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    response_types_supported: ["code"],
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: ["none"],
  }),
  "/token": () => ({ access_token: "bench", token_type: "Bearer", expires_in: 3600 }),
};

async function route(request, response) {
  const { method, headers } = request;
  const [path, query] = request.url.split("?");
  if (query === "log") requests.push(method);
  // A client asks for its notification stream on the side, and preflights have rows of their own.
  if (query === "far" && method === "POST") await countTrip();
  response.setHeader("access-control-allow-origin", "*");
  response.setHeader("access-control-expose-headers", "*");
  if (method === "OPTIONS") {
    const allowed = headers["access-control-request-headers"] ?? "";
    const rules = {
      "access-control-allow-headers": allowed,
      "access-control-allow-methods": "*",
      "access-control-max-age": 7200,
    };
    return response.writeHead(204, rules).end();
  }
  if (path === "/token") signIns++;
  const document = DOCUMENTS[path];
  if (document) return response.writeHead(200, JSON_BODY).end(JSON.stringify(document()));
  if (path === "/guarded" && headers.authorization !== "Bearer bench") {
    const metadata = `${origin}/.well-known/oauth-protected-resource/guarded`;
    return response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${metadata}"` }).end();
  }
  if (path === "/sse" && method === "GET") {
    const endpoint = `/messages?${legacyStreams.push(response) - 1}`;
    return response.writeHead(200, EVENT_STREAM).write(`event: endpoint\ndata: ${endpoint}\n\n`);
  }
  if (method !== "POST" || path === "/sse") return response.writeHead(405).end();

  const message = JSON.parse(await text(request));
  if (path === "/2025" && headers["mcp-session-id"] !== "bench") {
    if (message.method === "initialize") response.setHeader("mcp-session-id", "bench");
    else if (message.method !== "server/discover") return response.writeHead(400).end("No session");
  }
  if (path !== "/messages") return answer(message, response, path === "/2025" ? 2025 : 2026);
  response.writeHead(202).end();
  servers[2025](message, (...reply) => writeAll(legacyStreams[query], event(...reply)));
}

const server = createHttpServer({ noDelay: true, keepAliveTimeout: 600_000 }, route).listen(0, "127.0.0.1");
new WebSocketServer({ server, path: "/socket" }).on("connection", (socket) => {
  const send = (...reply) => socket.send(Buffer.concat(pieces("", ...reply, "")), { binary: false });
  socket.on("message", (data) => servers[2026](JSON.parse(data), send));
});
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
process.on("disconnect", () => process.exit());
process.send(origin);
