"""The MCP servers that `[tools] servers` names, for callers that have no event loop."""

import logging
import math
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from pydantic import JsonValue
from pydantic_core import from_json

from godel.sandbox.process import PowerFailed
from godel.settings import ToolSettings
from godel.tools.server_file import SEPARATOR, read_server_file, server_file

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from mcp.shared.dispatcher import ProgressFnT
    from mcp.types import CallToolResult

    from godel.tools.server_link import Link

Result = TypeVar("Result")
Links = dict[str, "Link"]

_log = logging.getLogger("godel")


class ServerTool(NamedTuple):
    definition: dict[str, Any]
    """As `tools/list` gave it, under the name SERVER__TOOL."""
    read_only: bool
    """By the user's word, or the hint of a server that the user trusts."""


class Servers:
    """They start at first use, side by side. One that dies starts again at its next use. Threads can share this."""

    def __init__(self, home: Path, settings: ToolSettings, *, start_seconds: float = 60) -> None:
        self._home, self._settings, self._start_seconds = home, settings, start_seconds
        self._lock, self._stack, self._closed = threading.Lock(), ExitStack(), False
        self._running: tuple[BlockingPortal, Links] | None = None
        self._left_out: dict[str, str] = {}

    def tools(self, patience: float = math.inf) -> dict[str, ServerTool]:
        """Those of the servers that are up. One that has been starting for `patience` seconds is not waited for."""

        async def listed(links: Links) -> dict[str, ServerTool]:
            import asyncio

            lists = await asyncio.gather(*(link.tools(patience) for link in links.values()))
            found = {}
            for server, tools in zip(links, lists, strict=True):
                for tool in tools.values():
                    name = f"{server}{SEPARATOR}{tool.name}"
                    hinted = bool(tool.annotations and tool.annotations.read_only_hint)
                    found[name] = ServerTool(
                        tool.model_dump(mode="json", by_alias=True, exclude_none=True) | {"name": name},
                        name in self._settings.read_only or (hinted and server in self._settings.trust_hints),
                    )
            return found

        return _wait(self._start(listed))

    def call(self, name: str, arguments: dict[str, JsonValue]) -> JsonValue:
        """Raises `PowerFailed` for a tool's error, a time-out or a dead server."""
        result = _wait(self.begin(name, arguments, self._settings.seconds))
        if result.is_error:
            raise PowerFailed(f"{name} failed: {' '.join(_texts(result)) or result.structured_content}")
        return value_of(result)

    def begin(
        self, name: str, arguments: dict[str, JsonValue], seconds: float, progress: "ProgressFnT | None" = None
    ) -> "Future[CallToolResult]":
        """The whole result, a tool's error included. Cancelling the future cancels the call."""
        server, _, tool = name.partition(SEPARATOR)

        async def called(links: Links) -> "CallToolResult":
            if server in self._left_out:
                raise PowerFailed(f"server {server} is not started: {self._left_out[server]}")
            if server not in links or not tool:
                raise PowerFailed(f"there is no tool {name[:80]!r}; a server's tool is named SERVER{SEPARATOR}TOOL")
            return await links[server].call(tool, arguments, seconds, progress)

        return self._start(called)

    def close(self) -> None:
        """Returns when every server's process has ended."""
        with self._lock:
            self._closed = True
            self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, work: Callable[[Links], Awaitable[Result]]) -> Future[Result]:
        with self._lock:
            if self._closed:
                raise PowerFailed("the servers are closed")
            if self._running is None:
                from anyio.from_thread import start_blocking_portal

                with ExitStack() as stack:
                    portal = stack.enter_context(start_blocking_portal())
                    self._running = portal, stack.enter_context(portal.wrap_async_context_manager(self._links()))
                    self._stack = stack.pop_all()
            portal, links = self._running
            return portal.start_task_soon(work, links)

    @asynccontextmanager
    async def _links(self) -> AsyncIterator[Links]:
        import anyio

        from godel.tools.server_link import Link

        file = self._settings.servers
        entries, self._left_out = read_server_file(server_file(self._home, file)) if file else ({}, {})
        for name, reason in self._left_out.items():
            _log.warning("server %s is not started: %s", name, reason)
        for name, entry in entries.items():
            if unset := entry.unset_variables():
                _log.warning("server %s needs %s, which godel's environment lacks", name, ", ".join(unset))
        async with anyio.create_task_group() as tasks:
            yield {name: Link(name, entry, tasks, self._start_seconds) for name, entry in entries.items()}
            tasks.cancel_scope.cancel()


def value_of(result: "CallToolResult") -> JsonValue:
    """What a program gets: the structured content, else the blocks if one is no text, else the text or its JSON."""
    value: JsonValue = result.structured_content
    if value is None:
        texts = _texts(result)
        if len(texts) < len(result.content):
            return [block.model_dump(mode="json", by_alias=True, exclude_none=True) for block in result.content]
        try:
            value = from_json("\n".join(texts), allow_inf_nan=False)
        except ValueError:
            value = "\n".join(texts)
    return value


def _texts(result: "CallToolResult") -> list[str]:
    parts = [block.resource if block.type == "resource" else block for block in result.content]
    return [part.text for part in parts if hasattr(part, "text")]


def _wait(future: Future[Result]) -> Result:
    try:
        return future.result()
    except CancelledError:
        raise PowerFailed("the servers are closed") from None
    finally:
        future.cancel()  # After Ctrl-C.
