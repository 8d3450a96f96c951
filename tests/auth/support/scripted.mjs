// An MCP server and its authorization server behind one `fetch`, for tests that need either to misbehave.
// Nothing here touches the network.
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";

export const SERVER = "https://mcp.example/mcp";
export const ISSUER = "https://login.example";
export const REDIRECT_URI = "https://app.example/callback";
export const RESOURCE_METADATA = "https://mcp.example/.well-known/oauth-protected-resource/mcp";
export const ISSUER_METADATA = `${ISSUER}/.well-known/oauth-authorization-server`;
export const TOKEN_ENDPOINT = `${ISSUER}/token`;

export const json = (body, status = 200) => Response.json(body, { status });

export const refusal = (challenge, status = 401) =>
  new Response(null, { status, headers: challenge ? { "www-authenticate": challenge } : {} });

const RESULTS = {
  "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
  "tools/list": { tools: [] },
  "tools/call": { content: [] },
};

/** Change `routes`, `resource`, `metadata` or `challenge` to script it. */
export function scripted() {
  let issued = 0;
  const world = {
    challenge: `Bearer resource_metadata="${RESOURCE_METADATA}"`,
    resource: { resource: SERVER, authorization_servers: [ISSUER] },
    metadata: {
      issuer: ISSUER,
      authorization_endpoint: `${ISSUER}/authorize`,
      token_endpoint: TOKEN_ENDPOINT,
      registration_endpoint: `${ISSUER}/register`,
      revocation_endpoint: `${ISSUER}/revoke`,
      code_challenge_methods_supported: ["S256"],
    },
    /** The access tokens that the MCP server takes. */
    valid: new Set(),
    /** `{ url, headers, body, form, redirect }` of each request. */
    requests: [],
    /** The parameters of each authorization URL that the user was sent to. */
    visits: [],
    sentTo: (url) => world.requests.filter((request) => request.url === url),

    issue(extra) {
      issued++;
      world.valid.add(`access-${issued}`);
      const tokens = { access_token: `access-${issued}`, refresh_token: `refresh-${issued}` };
      return json({ ...tokens, token_type: "bearer", expires_in: 3600, ...extra });
    },

    answer({ headers, body }) {
      if (!world.valid.has(headers.get("authorization")?.split(" ")[1])) return refusal(world.challenge);
      const { id, method } = JSON.parse(body);
      return json({ jsonrpc: "2.0", id, result: { resultType: "complete", ...RESULTS[method] } });
    },

    routes: {
      [SERVER]: (request) => world.answer(request),
      [RESOURCE_METADATA]: () => json(world.resource),
      [ISSUER_METADATA]: () => json(world.metadata),
      [`${ISSUER}/register`]: () => json({ client_id: "registered" }, 201),
      [`${ISSUER}/revoke`]: () => new Response(),
      [TOKEN_ENDPOINT]: () => world.issue(),
    },

    async fetch(url, init) {
      const form = Object.fromEntries(new URLSearchParams(init.body ?? ""));
      const request = { url: String(url), headers: new Headers(init.headers), body: init.body, form };
      request.redirect = init.redirect;
      world.requests.push(request);
      return world.routes[request.url]?.(request) ?? new Response("Not found", { status: 404 });
    },

    async authorize(url) {
      world.visits.push(Object.fromEntries(url.searchParams));
      return `${REDIRECT_URI}?code=the-code&state=${url.searchParams.get("state")}`;
    },

    oauth: (options) =>
      oauth({ redirectUri: REDIRECT_URI, authorize: world.authorize, fetch: world.fetch, ...options }),
    connect: (auth = world.oauth(), server = SERVER) => connect(server, { auth, fetch: world.fetch }),
  };
  return world;
}

export const call = (client, name = "read") => client.callTool({ name, arguments: {} });

export const tokenOf = (auth, serverUrl = SERVER) =>
  auth.token({ serverUrl, url: serverUrl, method: "POST" });
