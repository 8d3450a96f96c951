// HTTP servers that only this machine can reach.
import { once } from "node:events";
import { createServer } from "node:http";

/** Listens on `port`, or on a free one if that is taken. `handler` may be async. */
export async function listenOnLoopback(handler, port = 0) {
  const server = createServer({ noDelay: true }, async (request, response) => {
    // Any other name for this address could be one that a hostile site controls (DNS rebinding).
    if (request.headers.host !== host) {
      const known = request.method === "GET" && request.headers.host === `localhost:${server.address().port}`;
      return response.writeHead(known ? 307 : 403, { location: `http://${host}/` }).end();
    }
    try {
      await handler(request, response);
    } catch (error) {
      console.error(error);
      response.destroy();
    }
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    if (error.code !== "EADDRINUSE") throw error;
    await once(server.listen(0, "127.0.0.1"), "listening");
  }
  const host = `127.0.0.1:${server.address().port}`;
  return {
    origin: `http://${host}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
