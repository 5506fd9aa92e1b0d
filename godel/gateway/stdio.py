"""The gateway as an MCP server."""

import json
import os
import signal
import sqlite3
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from typing import Any

import anyio
from anyio import to_thread
from mcp import MCPError, stdio_server, types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ToolsListChanged
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import Field, JsonValue, ValidationError
from pydantic_core import from_json

from godel.errors import BadInput, first_problem
from godel.gateway.gateway import Gateway
from godel.message import Message
from godel.sandbox.process import Outcome, PowerFailed

_MOST_PROGRAMS_LISTED = 10
_LOOK_FOR_ADOPTIONS_SECONDS = 1.0
_WAIT_FOR_SERVERS_TO_LIST_SECONDS = 5  # Some clients give up on a list after ten.
_SHOWN_OF_A_TOOL = ("name", "description", "inputSchema", "annotations")
_INSTRUCTIONS = "More tools are here than are listed. Use find_tools to get those for a task, then call_tool."

Context = ServerRequestContext[None]


class _Find(Message):
    request: str = Field(description="One thing to be done, in plain words. Say what to do, not what to avoid.")
    count: int = Field(5, ge=1, le=20, description="How many tools to return.")


class _Call(Message):
    name: str = Field(description="As find_tools gave it.")
    arguments: dict[str, Any] = Field({}, description="As that tool's inputSchema asks.")


def _schema(arguments: type[Message]) -> dict[str, Any]:
    return {key: value for key, value in arguments.model_json_schema().items() if key != "title"}


class _Face:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._bus = gateway, InMemorySubscriptionBus()
        self._told: tuple[ServerSession, list[types.Tool]] | None = None
        servers = ", ".join(gateway.server_names)
        self._own = [
            types.Tool(
                name="find_tools",
                description=f"Find the best tools for a request, with their input schemas, among those of: {servers}. "
                "The best comes first. If none fits, try other words.",
                input_schema=_schema(_Find),
                annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
            ),
            types.Tool(name="call_tool", description="Call a tool that find_tools gave.", input_schema=_schema(_Call)),
        ]

    def server(self) -> Server[None]:
        server = Server(
            "godel",
            version=version("godel"),
            instructions=_INSTRUCTIONS,
            lifespan=self._lifespan,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        server.middleware.append(_reading_arguments)
        return server

    @asynccontextmanager
    async def _lifespan(self, _: Server[None]) -> AsyncIterator[None]:
        self._gateway.start()
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._watch)
                yield
                tasks.cancel_scope.cancel()
        finally:
            with anyio.CancelScope(shield=True):
                await to_thread.run_sync(self._gateway.close)

    async def _watch(self) -> None:
        while True:
            await anyio.sleep(_LOOK_FOR_ADOPTIONS_SECONDS)
            self._gateway.end_idle_runs()
            with suppress(BadInput, PowerFailed, OSError, sqlite3.Error):  # The next request reports it.
                if self._told and (listed := await self._listed(None)) != self._told[1]:
                    self._told = self._told[0], listed
                    # A client hears the one that belongs to its version of the protocol.
                    await self._bus.publish(ToolsListChanged())
                    await self._told[0].send_tool_list_changed()

    async def _listed(self, patience: float | None) -> list[types.Tool]:
        programs = islice((await to_thread.run_sync(self._gateway.on_offer, patience)).values(), _MOST_PROGRAMS_LISTED)
        return [*self._own, *(types.Tool.model_validate(program.definition) for program in programs)]

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        try:
            self._told = context.session, await self._listed(_WAIT_FOR_SERVERS_TO_LIST_SECONDS)
        except BadInput as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        return types.ListToolsResult(tools=self._told[1])

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        name, arguments = params.name, params.arguments or {}
        try:
            if name == "find_tools":
                return await self._find(_Find.model_validate(_given(arguments)))
            if name == "call_tool":
                call = _Call.model_validate(_given(_with_parsed_arguments(arguments)))
                name, arguments = call.name, call.arguments
            elif name not in await to_thread.run_sync(self._gateway.programs):
                raise MCPError(types.INVALID_PARAMS, f"{name[:80]!r} is not listed; give it to call_tool")
            result = await self._gateway.call(name, arguments, context.session.report_progress)
        except ValidationError as error:
            return _failure(f"{params.name}: {first_problem(error)}")
        except (BadInput, PowerFailed, OSError, sqlite3.Error) as error:
            return _failure(str(error))
        if isinstance(result, Outcome):
            return _failure(f"{name} failed: {result.failure}") if result.failure else _answer(result.value)
        # The stamp that says who answered is the gateway's to set.
        meta = {key: value for key, value in (result.meta or {}).items() if key != types.SERVER_INFO_META_KEY}
        result = result.model_copy(update={"meta": meta or None})
        return _for_an_older_client(result) if context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS else result

    async def _find(self, find: _Find) -> types.CallToolResult:
        found = await to_thread.run_sync(self._gateway.find, find.request, find.count, abandon_on_cancel=True)
        answer: dict[str, Any] = {
            "tools": [{key: tool[key] for key in _SHOWN_OF_A_TOOL if key in tool} for tool in found]
        }
        if kept_off := await to_thread.run_sync(self._gateway.kept_off):
            answer["serversKeptOff"] = kept_off
        return _answer(answer)


async def _reading_arguments(ctx: Context, call_next: CallNext) -> HandlerResult:
    if ctx.method == "tools/call" and ctx.params:
        ctx = replace(ctx, params=_with_parsed_arguments(ctx.params))
    return await call_next(ctx)


def _with_parsed_arguments(call: Mapping[str, Any]) -> Mapping[str, Any]:
    """Models often send them as a string of JSON. Any other string stays, to be refused."""
    if isinstance(arguments := call.get("arguments"), str):
        with suppress(ValueError):
            return {**call, "arguments": from_json(arguments.strip() or "null", allow_inf_nan=False)}
    return call


def _given(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Models write null for what they leave out."""
    return {name: value for name, value in arguments.items() if value is not None}


def _for_an_older_client(result: types.CallToolResult) -> types.CallToolResult:
    """Its version of the protocol has only objects as structured content."""
    if (value := result.structured_content) is None or isinstance(value, dict):
        return result
    content = result.content or _answer(value).content
    return result.model_copy(update={"structured_content": {"result": value}, "content": content})


def _answer(value: JsonValue) -> types.CallToolResult:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return types.CallToolResult(content=[types.TextContent(text=text)])


def _failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


def mcp_server(gateway: Gateway) -> Server[None]:
    """It starts the gateway, and closes it when the client leaves."""
    return _Face(gateway).server()


def serve_stdio(gateway: Gateway) -> None:
    """Until standard input ends. Meanwhile the SDK sends all other output of this process to standard error."""

    async def end_on_a_signal() -> None:
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
            number = await anext(signals)
            await to_thread.run_sync(gateway.close)
            os._exit(128 + number)  # The thread that reads standard input cannot be cancelled.

    async def serve() -> None:
        server = mcp_server(gateway)
        options = server.create_initialization_options(NotificationOptions(tools_changed=True))
        async with anyio.create_task_group() as tasks, stdio_server() as (read, write):
            tasks.start_soon(end_on_a_signal)
            await server.run(read, write, options)
            tasks.cancel_scope.cancel()

    anyio.run(serve)
