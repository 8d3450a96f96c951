// An MCP server on the official SDK that accepts only its authorization server's tokens.
import { createHash } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { calculateJwkThumbprint, EmbeddedJWK, jwtVerify } from "jose";
import { listen } from "../../support/listen.mjs";

const METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";

function createServer() {
  const server = new McpServer({ name: "protected", version: "1.0.0" });
  for (const name of ["read", "write"]) {
    server.registerTool(name, { description: `Needs the scope mcp:${name}` }, () => ({
      content: [{ type: "text", text: `${name} done` }],
    }));
  }
  server.registerTool("whoami", {}, ({ http }) => ({
    content: [{ type: "text", text: http.authInfo.user }],
  }));
  return server;
}

/**
 * Its tools `read` and `write` need the scopes `mcp:read` and `mcp:write`. With `dpop` it takes only bound tokens.
 * With `hideChallenge`, CORS keeps `WWW-Authenticate` from a page.
 */
export async function startProtectedServer(
  authorizationServer,
  { dpop = false, hideChallenge = false } = {},
) {
  const mcp = toNodeHandler(createMcpHandler(createServer));
  const scheme = dpop ? "DPoP" : "Bearer";
  const usedProofs = new Set();

  async function proofError(request, token, stored) {
    const options = { typ: "dpop+jwt", maxTokenAge: 60 };
    const { payload, protectedHeader } = await jwtVerify(request.headers.dpop, EmbeddedJWK, options);
    const valid =
      stored.jkt === (await calculateJwkThumbprint(protectedHeader.jwk)) &&
      payload.ath === createHash("sha256").update(token).digest("base64url") &&
      payload.htm === request.method &&
      payload.htu === server.url &&
      !usedProofs.has(payload.jti);
    usedProofs.add(payload.jti);
    if (!valid) return "invalid_dpop_proof";
    if (payload.nonce !== server.nonce) return "use_dpop_nonce";
  }

  async function refusal(request, body) {
    const [sentScheme, token] = request.headers.authorization?.split(" ") ?? [];
    const stored = sentScheme === scheme && (await authorizationServer.findToken(token));
    if (!stored || stored.isExpired || stored.aud !== server.url || Boolean(stored.jkt) !== dpop) {
      return [401, "invalid_token", "mcp:read"];
    }
    const error = dpop && (await proofError(request, token, stored).catch(() => "invalid_dpop_proof"));
    if (error) return [401, error, "mcp:read"];
    request.auth = { user: stored.accountId };
    const scope = body?.params?.name === "write" ? "mcp:write" : "mcp:read";
    if (!stored.scopes.has(scope)) return [403, "insufficient_scope", scope];
  }

  const http = await listen(async (request, response) => {
    const exposed = ["mcp-session-id", "dpop-nonce", ...(hideChallenge ? [] : ["www-authenticate"])];
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader(
      "access-control-allow-headers",
      request.headers["access-control-request-headers"] ?? "",
    );
    response.setHeader("access-control-allow-methods", "GET, POST, DELETE");
    response.setHeader("access-control-expose-headers", exposed.join(", "));
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    if (request.url === METADATA_PATH && server.redirectsMetadata) {
      return response.writeHead(307, { location: `${METADATA_PATH}/` }).end();
    }
    if (request.url.startsWith(METADATA_PATH)) {
      const metadata = {
        resource: server.url,
        authorization_servers: [authorizationServer.issuer],
        scopes_supported: ["mcp:read"],
        dpop_bound_access_tokens_required: dpop,
      };
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(metadata));
    }
    const body = await new Response(request).json().catch(() => undefined);
    const [status, error, scope] = (await refusal(request, body)) ?? [];
    server.requests.push({ url: request.url, authorization: request.headers.authorization, error });
    if (server.nonce) response.setHeader("dpop-nonce", server.nonce);
    if (!status) return mcp(request, response, body);
    const challenge = `${scheme} error="${error}", scope="${scope}", resource_metadata="${http.origin}${METADATA_PATH}"`;
    response.writeHead(status, { "www-authenticate": challenge }).end();
  });

  const server = {
    url: `${http.origin}/mcp`,
    /** `{ url, authorization, error }` of each MCP request. */
    requests: [],
    /** Set it to demand a DPoP nonce. */
    nonce: undefined,
    redirectsMetadata: false,
    stop: http.stop,
  };
  return server;
}
