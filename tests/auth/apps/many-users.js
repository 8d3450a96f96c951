// One provider for all users, in any runtime. Its servers are a mock `fetch`, which names the user in each token.
import { AsyncLocalStorage } from "node:async_hooks";
import { connect } from "mcp-wasm-client";
import { jwtBearer } from "mcp-wasm-client/auth";

const ORIGIN = "https://mcp.example";
const [user, records] = [new AsyncLocalStorage(), new Map()];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const later = (work) => pause(1).then(() => work(user.getStore()));

const auth = jwtBearer({
  issuer: ORIGIN,
  assertion: () => user.getStore(),
  store: {
    get: (key) => later((name) => records.get(name + key)),
    set: (key, value) => later((name) => records.set(name + key, value)),
    delete: (key) => later((name) => records.delete(name + key)),
  },
});

/** The user is named by the token that the server was sent. `onTokenRequest` may stall that request. */
async function whoami(onTokenRequest = () => pause(50)) {
  async function fetch(url, { headers, body }) {
    if (url.includes("protected-resource"))
      return Response.json({ resource: ORIGIN, authorization_servers: [ORIGIN] });
    if (url.includes("well-known"))
      return Response.json({ issuer: ORIGIN, token_endpoint: `${ORIGIN}/token` });
    if (url.endsWith("/token")) {
      await onTokenRequest();
      return Response.json({
        access_token: `${new URLSearchParams(body).get("assertion")}/${user.getStore()}`,
      });
    }
    const text = new Headers(headers).get("authorization");
    if (!text) return new Response(null, { status: 401 });
    const result = { resultType: "complete", supportedVersions: ["2026-07-28"], capabilities: { tools: {} } };
    return Response.json({
      jsonrpc: "2.0",
      id: JSON.parse(body).id,
      result: { ...result, tools: [], content: [{ type: "text", text }] },
    });
  }
  const client = await connect(`${ORIGIN}/mcp`, { auth, fetch });
  const { content } = await client.callTool({ name: "whoami" }).finally(() => client.close());
  return content[0].text;
}

export const askAs = (name, onTokenRequest) => user.run(name, whoami, onTokenRequest);

export default {
  async fetch({ url }) {
    const { pathname, searchParams } = new URL(url);
    if (pathname === "/ready") return new Response();
    const name = searchParams.get("user");
    if (pathname !== "/abandon") return new Response(await askAs(name));
    await new Promise((leave) => askAs(name, () => leave() ?? pause(50)));
    return new Response("left");
  },
};
