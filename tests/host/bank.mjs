// A server with a sign-in of its own, all of whose lists and sessions are private to an account.
import { text } from "node:stream/consumers";
import { listen } from "../support/listen.mjs";
import { said, tool } from "./support.mjs";

/**
 * An account is named by its key, by the code of its sign-in, or by a service's client id. `ownerOf` says which accounts are one person's.
 * `trespasses` gets each request that came in another owner's session.
 */
export async function startBank(t, { revision = "2025-11-25", ownerOf = (account) => account } = {}) {
  const bank = { sessions: new Map(), trespasses: [], heard: [], lifetime: 3600 };
  const capabilities = { tools: {}, resources: {}, prompts: {} };
  const facts = { capabilities, serverInfo: { name: "bank", version: "1" } };
  const resultsFor = (account) => ({
    ...(revision === "2026-07-28"
      ? { "server/discover": { ...facts, supportedVersions: [revision] } }
      : { initialize: { ...facts, protocolVersion: revision } }),
    "tools/list": { tools: [tool("pay"), tool(`of_${account}`)] },
    "resources/list": { resources: [{ uri: "bank:/file", name: `of_${account}` }] },
    "prompts/list": { prompts: [{ name: `of_${account}` }] },
    "tools/call": said(account),
    ping: {},
  });

  function signInRoute(request, body) {
    const path = request.url;
    const { origin } = server;
    if (path.includes("oauth-protected-resource"))
      return { resource: bank.url, authorization_servers: [origin] };
    if (path.includes("oauth-authorization-server")) {
      const endpoints = { authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token` };
      return { issuer: origin, ...endpoints, code_challenge_methods_supported: ["S256"] };
    }
    if (path !== "/token") return undefined;
    const form = new URLSearchParams(body);
    const service = atob(request.headers.authorization?.slice("Basic ".length) ?? "").split(":")[0];
    const account = form.get("code") ?? form.get("refresh_token") ?? service;
    const access_token = `${account}.${crypto.randomUUID()}`;
    return {
      access_token,
      refresh_token: service ? undefined : account,
      token_type: "Bearer",
      expires_in: bank.lifetime,
    };
  }

  const server = await listen(async (request, response) => {
    const body = await text(request).catch(() => "");
    const send = (status, json, headers) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(json));
    const document = signInRoute(request, body);
    if (document) return send(200, document);
    const account = request.headers.authorization?.match(/^Bearer (\w+)/)[1];
    if (!account) return send(401, {}, { "www-authenticate": "Bearer" });
    const { id, method = request.method } = JSON.parse(body || "{}");
    bank.heard.push({ method, account });
    let session = request.headers["mcp-session-id"];
    if (session && !bank.sessions.has(session)) return send(404, {});
    const holder = bank.sessions.get(session);
    if (session && ownerOf(holder) !== ownerOf(account))
      bank.trespasses.push(`${method} by ${account} as ${holder}`);
    if (method === "DELETE") bank.sessions.delete(session);
    if (id === undefined) return response.writeHead(method === "GET" ? 405 : 202).end();
    const result = resultsFor(account)[method];
    if (!result) return send(200, { jsonrpc: "2.0", id, error: { code: -32601, message: "No such method" } });
    if (method === "initialize") {
      session = crypto.randomUUID();
      bank.sessions.set(session, account);
    }
    const marks = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    send(
      200,
      { jsonrpc: "2.0", id, result: { ...marks, ...result } },
      session && { "mcp-session-id": session },
    );
  });
  t.after(() => server.stop());
  return Object.assign(bank, { url: `${server.origin}/mcp` });
}

export const PROVIDER = { redirectUri: "http://127.0.0.1/callback", clientId: "app", mode: "manual" };

export async function signIn(auth, url, account) {
  const state = (await auth.start(url)).searchParams.get("state");
  await auth.finish(`/callback?code=${account}&state=${state}`);
}

export const bearer = (account) => (account ? { authorization: `Bearer ${account}` } : {});
