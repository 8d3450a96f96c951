// One message a frame, under the subprotocol `mcp`.
import { once } from "node:events";
import { WebSocketServer } from "ws";
import { serveChannel } from "./channel.mjs";
import { workshop } from "./workshop.mjs";

export async function serveWebSocket({ revision }) {
  const factory = workshop({ revision });
  const received = [];
  const server = new WebSocketServer({
    host: "127.0.0.1",
    port: 0,
    verifyClient: ({ req }) => req.headers["sec-websocket-protocol"] === "mcp",
  });
  const handshakes = [];
  server.on("connection", (socket, { headers }) => {
    handshakes.push(headers);
    const transport = {
      async start() {
        socket.on("close", () => transport.onclose?.());
        socket.on("message", (frame) => {
          received.push(JSON.parse(frame));
          transport.onmessage(JSON.parse(frame));
        });
      },
      send: async (message) => socket.send(JSON.stringify(message)),
      close: async () => socket.close(),
    };
    serveChannel(transport, revision, factory);
  });
  await once(server, "listening");
  const dropConnections = () => {
    for (const socket of server.clients) socket.terminate();
  };
  return {
    url: `ws://127.0.0.1:${server.address().port}/mcp`,
    messages: () => received,
    handshakes,
    sockets: server.clients,
    dropConnections,
    stop() {
      server.close();
      dropConnections();
    },
  };
}
