"""An MCP server that is its own authorization server: on FastMCP's provider, or on the official SDK alone."""

import secrets
import socket
import sys
import time

import uvicorn
from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthToken

REGISTRATION = ClientRegistrationOptions(enabled=True, valid_scopes=["notes"], default_scopes=["notes"])
REVOCATION = RevocationOptions(enabled=True)


class Provider:
    """The storage that the SDK leaves to a server. Every user consents, and refresh tokens rotate."""

    def __init__(self):
        self.clients, self.codes, self.access_tokens, self.refresh_tokens = {}, {}, {}, {}

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client):
        self.clients[client.client_id] = client

    async def authorize(self, client, params):
        code = secrets.token_hex()
        asked = params.model_dump(exclude={"state"})
        self.codes[code] = AuthorizationCode(code=code, client_id=client.client_id, expires_at=time.time() + 300, **asked)
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.pop(code, None)

    async def load_refresh_token(self, client, token):
        return self.refresh_tokens.get(token)

    async def load_access_token(self, token):
        return self.access_tokens.get(token)

    async def exchange_authorization_code(self, client, code):
        return self.issue(code)

    async def exchange_refresh_token(self, client, token, scopes):
        return self.issue(self.refresh_tokens.pop(token.token))

    async def revoke_token(self, token):
        self.access_tokens.pop(token.token, None)
        self.refresh_tokens.pop(token.token, None)

    def issue(self, grant):
        access, refresh = secrets.token_hex(), secrets.token_hex()
        terms = {"client_id": grant.client_id, "scopes": grant.scopes, "resource": grant.resource}
        self.access_tokens[access] = AccessToken(token=access, **terms)
        self.refresh_tokens[refresh] = RefreshToken(token=refresh, **terms)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)


def on_the_sdk(origin):
    from mcp.server.mcpserver import MCPServer

    provider = Provider()
    settings = AuthSettings(
        issuer_url=origin,
        resource_server_url=f"{origin}/mcp",
        validate_token_resource=True,
        required_scopes=["notes"],
        client_registration_options=REGISTRATION,
        revocation_options=REVOCATION,
    )
    server = MCPServer("notes", auth_server_provider=provider, auth=settings, log_level="CRITICAL")
    return server, provider, server.streamable_http_app


def on_fastmcp(origin):
    from fastmcp import FastMCP
    from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider

    provider = InMemoryOAuthProvider(
        base_url=origin,
        required_scopes=["notes"],
        client_registration_options=REGISTRATION,
        revocation_options=REVOCATION,
    )
    server = FastMCP("notes", auth=provider)
    return server, provider, server.http_app


listener = socket.create_server(("127.0.0.1", 0))
port = listener.getsockname()[1]
server, provider, make_app = {"sdk": on_the_sdk, "fastmcp": on_fastmcp}[sys.argv[1]](f"http://127.0.0.1:{port}")


@server.tool()
def expire() -> str:
    """Ends every access token, and tells how many refresh tokens are good."""
    provider.access_tokens.clear()
    return str(len(provider.refresh_tokens))


print(port, flush=True)
uvicorn.Server(uvicorn.Config(make_app(), log_level="critical")).run(sockets=[listener])
