// A real authorization server (oidc-provider) on loopback, with a consent page of two buttons.
import { generateKeyPairSync } from "node:crypto";
import Provider from "oidc-provider";
import { listen } from "../../support/listen.mjs";

export const SCOPES = ["mcp:read", "mcp:write"];

const CONSENT_PAGE = `<!doctype html><html lang="en"><title>Sign in</title><form method="post">
  <button name="answer" value="allow">Allow</button> <button name="answer" value="deny">Deny</button></form>`;

const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/**
 * `coop` severs a popup from its opener. `clients` are registered in advance; others register themselves.
 * Refresh tokens rotate, and using one twice revokes the whole grant.
 */
export async function startAuthorizationServer({
  coop = false,
  clients = [],
  tokenSeconds = 3600,
  dPoP,
} = {}) {
  const http = await listen((request, response) => {
    if (coop) response.setHeader("cross-origin-opener-policy", "same-origin");
    if (request.url === "/reg" && server.letsPagesRegister) {
      // oidc-provider does not let pages register by itself.
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", "content-type");
      if (request.method === "OPTIONS") return response.writeHead(204).end();
    }
    if (!request.url.startsWith("/interaction/")) return handle(request, response);
    interact(provider, request, response).catch((error) => response.writeHead(500).end(error.message));
  });
  const provider = new Provider(http.origin, {
    clients,
    jwks: { keys: [signingKey] },
    cookies: { keys: ["for tests only"] },
    scopes: ["openid", "offline_access"],
    clientBasedCORS: () => true,
    rotateRefreshToken: true,
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    renderError: (context, details) => Object.assign(context, { body: details }),
    ttl: {
      AccessToken: () => server.tokenSeconds,
      ClientCredentials: () => server.tokenSeconds,
      ...Object.fromEntries(["Grant", "Interaction", "RefreshToken", "Session"].map((kind) => [kind, 3600])),
    },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: () => true },
      clientCredentials: { enabled: true },
      dPoP: { enabled: true, ...dPoP },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_context, audience) => ({ audience, scope: SCOPES.join(" ") }),
      },
    },
  });
  provider.use(async (context, next) => {
    await next();
    const { route, params, entities } = context.oidc ?? {};
    if (route) server.requests.push({ route, params, status: context.status });
    if (route === "token" && context.status === 200) {
      server.issued.push({ ...context.body, stored: entities.AccessToken ?? entities.ClientCredentials });
    }
  });
  const handle = provider.callback();

  const server = {
    issuer: http.origin,
    tokenSeconds,
    letsPagesRegister: true,
    /** `{ route, params, status }` of each request. */
    requests: [],
    /** The body of each successful token response. */
    issued: [],
    count: (route) => server.requests.filter((request) => request.route === route).length,
    refreshes: () => server.requests.filter(({ params }) => params?.grant_type === "refresh_token").length,
    findToken: async (token) =>
      (await provider.AccessToken.find(token)) ?? provider.ClientCredentials.find(token),
    findRefreshToken: (token) => provider.RefreshToken.find(token),
    /** Ends every access token. Refresh tokens stay good. */
    expireAccessTokens: () => Promise.all(server.issued.map(({ stored }) => stored.destroy())),
    stop: http.stop,
  };
  return server;
}

async function interact(provider, request, response) {
  if (request.method === "GET")
    return response.writeHead(200, { "content-type": "text/html" }).end(CONSENT_PAGE);
  const { params } = await provider.interactionDetails(request, response);
  const form = new URLSearchParams(await new Response(request).text());
  if (form.get("answer") !== "allow") {
    return provider.interactionFinished(request, response, { error: "access_denied" });
  }
  const accountId = form.get("user") ?? "user";
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope("offline_access");
  grant.addResourceScope(params.resource, params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

/** An `authorize` option that stands in for a user and a browser. */
export const answerConsent =
  (answer = "allow", user = "user") =>
  async (start) => {
    const cookies = new Map();
    let url = start;
    while (url.origin === start.origin) {
      const form = url.pathname.startsWith("/interaction/") && {
        method: "POST",
        body: `answer=${answer}&user=${user}`,
      };
      const headers = { cookie: [...cookies.values()].join("; ") };
      const response = await fetch(url, { redirect: "manual", headers, ...form });
      const page = await response.text();
      if (!response.headers.has("location"))
        throw new Error(`${response.status} from ${url.pathname}: ${page}`);
      for (const cookie of response.headers.getSetCookie())
        cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
      url = new URL(response.headers.get("location"), url);
    }
    return url;
  };
