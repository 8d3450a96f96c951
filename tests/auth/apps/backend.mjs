// One process of a web backend. One provider serves all users; the store finds the user of the current request.
import { AsyncLocalStorage } from "node:async_hooks";
import { createServer } from "node:http";
import { join } from "node:path";
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { fileStore } from "mcp-wasm-client/node";

const [port, server, folder] = process.argv.slice(2);
const user = new AsyncLocalStorage();
const files = () => fileStore(join(folder, user.getStore()));

const auth = oauth({
  redirectUri: "https://app.example/callback",
  mode: "manual",
  store: {
    get: (key) => files().get(key),
    set: (key, value) => files().set(key, value),
    delete: (key) => files().delete(key),
    lock: (name, work) => files().lock(name, work),
  },
});

async function callTool(name) {
  const client = await connect(server, { auth });
  const { content } = await client.callTool({ name }).finally(() => client.close());
  return content[0].text;
}

const ROUTES = {
  "/whoami": () => callTool("whoami"),
  "/write": () => callTool("write"),
  "/sign-in": () => auth.start(server),
  "/callback": (url) => auth.finish(url),
  "/sign-out": () => auth.signOut(server),
};

createServer(async ({ url, headers }, response) => {
  const route = ROUTES[url.split("?")[0]];
  if (!route) return response.writeHead(404).end();
  try {
    response.end(JSON.stringify({ value: await user.run(headers["x-user"], route, url) }));
  } catch ({ message, data }) {
    response.end(JSON.stringify({ message, data }));
  }
}).listen(Number(port), "127.0.0.1");
