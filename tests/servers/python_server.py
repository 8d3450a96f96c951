"""A server on the official Python SDK: `python_server.py stdio`, or `http`, which prints its loopback port."""

import socket
import sys
from contextlib import asynccontextmanager
from typing import Annotated

import uvicorn
from mcp.server.mcpserver import Context, Elicit, ListRoots, MCPServer, Resolve, Sample
from mcp_types import Completion, CreateMessageResult, ListRootsResult, SamplingMessage, TextContent
from pydantic import BaseModel, Field
from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware


class Forecast(BaseModel):
    degrees: float
    note: str | None = None


class Week(BaseModel):
    days: list[Forecast]


class Guest(BaseModel):
    name: str
    seats: int = 2


def ask_guest() -> Elicit[Guest]:
    return Elicit("Who is coming?", Guest)


def ask_model() -> Sample:
    message = SamplingMessage(role="user", content=TextContent(type="text", text="Name a dish."))
    return Sample([message], max_tokens=20)


def ask_roots() -> ListRoots:
    return ListRoots()


def build() -> MCPServer:
    server = MCPServer("python", version="1.0.0", log_level="ERROR")

    @server.tool()
    def add(a: int, b: int) -> int:
        return a + b

    @server.tool()
    def week() -> Week:
        return Week(days=[Forecast(degrees=21.5), Forecast(degrees=-3, note="Schnee ❄")])

    @server.tool()
    def route(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
        return region

    @server.tool()
    async def count(total: int, ctx: Context) -> int:
        for step in range(1, total + 1):
            await ctx.report_progress(step, total)
        return total

    @server.tool()
    def book(
        guest: Annotated[Guest, Resolve(ask_guest)],
        dish: Annotated[CreateMessageResult, Resolve(ask_model)],
        roots: Annotated[ListRootsResult, Resolve(ask_roots)],
    ) -> str:
        return f"{guest.name}, {guest.seats}, {dish.content.text}, {roots.roots[0].uri}"

    @server.tool()
    async def touch(uri: str, ctx: Context) -> str:
        await ctx.notify_resource_updated(uri)
        return uri

    @server.resource("greeting://{name}")
    def greeting(name: str) -> str:
        return f"Hello, {name}!"

    @server.prompt()
    def review(language: str) -> str:
        return f"Review this {language}."

    @server.completion()
    async def complete(ref, argument, context) -> Completion:
        return Completion(values=[name for name in ("python", "rust") if name.startswith(argument.value)])

    return server


def serve_http() -> None:
    """Serves /mcp with SSE replies, /json with JSON replies, and HTTP+SSE at /sse."""
    streaming, plain = build(), build()
    apps = [
        streaming.streamable_http_app(),
        plain.streamable_http_app(streamable_http_path="/json", json_response=True),
        build().sse_app(),
    ]

    @asynccontextmanager
    async def lifespan(_):
        async with streaming.session_manager.run(), plain.session_manager.run():
            yield

    app = CORSMiddleware(
        Starlette(routes=[route for app in apps for route in app.routes], lifespan=lifespan),
        allow_origin_regex=r"http://127\.0\.0\.1:\d+",
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["mcp-session-id"],
    )
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(sockets=[listener])


if sys.argv[1] == "http":
    serve_http()
else:
    build().run()
