// A 2024-11-05 server: a GET opens the stream, whose first event says where to POST. It takes the legacy
// mock's script and offers its actions, with every answer moved to that stream.
import { legacy } from "./legacy.mjs";
import { startOrigin } from "./origin.mjs";

/**
 * `endpoint(path)` rewrites the address that the first event gives. With `foreignEndpoint`, that address is on
 * a second loopback origin, exposed as `server.foreign`.
 */
export async function httpSse({
  authorization,
  foreignEndpoint,
  endpoint = String,
  intercept,
  ...script
} = {}) {
  const foreign = foreignEndpoint ? await startOrigin((x) => x.send(202)) : undefined;

  function route(x, dispatch) {
    if (authorization && x.headers.authorization !== authorization) return x.send(401);
    if (x.path.startsWith("/messages")) return receive(x, dispatch);
    if (x.verb !== "GET") return x.send(405);
    const path = `/messages?session=${server.openSession([x])}`;
    x.startStream().write(`event: endpoint\ndata: ${endpoint((foreign?.origin ?? "") + path)}\n\n`);
  }

  function receive(x, dispatch) {
    x.sessionId = x.path.split("=")[1];
    const stream = server.sessions.get(x.sessionId)?.streams[0];
    if (!stream) return x.send(404, {}, "Session not found");
    Object.assign(x, {
      hasOwnSession: true,
      json: (message) => x.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`),
      startStream: () => x,
      write: (bytes) => stream.write(bytes) && x,
      end: () => {},
      cut: () => stream.cut(),
    });
    const handled = dispatch(x);
    if (!x.res.headersSent) x.send(202, {}, "Accepted");
    return handled;
  }

  const server = await legacy({
    version: "2024-11-05",
    ...script,
    intercept: (x, dispatch) => (intercept ? intercept(x, () => route(x, dispatch)) : route(x, dispatch)),
  });
  const { stop } = server;
  return Object.assign(server, {
    foreign,
    stop() {
      stop();
      foreign?.stop();
    },
  });
}
