"""The MCP servers that `[tools] servers` names, for callers that have no event loop."""

import logging
import math
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from pydantic import JsonValue
from pydantic_core import from_json

from godel.sandbox.process import PowerFailed
from godel.settings import ToolSettings
from godel.tools.server_file import NO_SERVERS, SEPARATOR, read_server_file, server_file, stamp_of

if TYPE_CHECKING:
    from anyio.abc import TaskGroup
    from anyio.from_thread import BlockingPortal
    from mcp.shared.dispatcher import ProgressFnT
    from mcp.types import CallToolResult, Tool

    from godel.tools.server_link import Link

Result = TypeVar("Result")

_log = logging.getLogger("godel")


class ServerTool(NamedTuple):
    definition: dict[str, Any]
    """As `tools/list` gave it, under the name SERVER__TOOL."""
    read_only: bool
    """By the user's word, or the hint of a server that the user trusts."""


class Lack(NamedTuple):
    reason: str
    is_servers_word: bool = False
    """Whether the server was up, and did not offer the tool."""


class Servers:
    """They start at first use, side by side. One that dies starts again at its next use. Threads can share this.

    Every use follows the file as it is then, so what the user switches off is off at once.
    """

    def __init__(self, home: Path, settings: ToolSettings, *, start_seconds: float = 60) -> None:
        self._path = server_file(home, settings.servers) if settings.servers else None
        self._settings, self._start_seconds = settings, start_seconds
        self._lock, self._stack, self._closed = threading.Lock(), ExitStack(), False
        self._running: tuple[BlockingPortal, TaskGroup] | None = None
        self._file, self._links = NO_SERVERS, dict[str, "Link"]()
        self._stamp: tuple[int, ...] | None = None

    def tools(self, patience: float = math.inf, only: str | None = None) -> dict[str, ServerTool]:
        """Those of the servers that are up. One that has been starting for `patience` seconds is not waited for."""

        async def listed() -> dict[str, ServerTool]:
            found = {}
            for server, tools in (await self._lists([only] if only else self._links, patience)).items():
                for tool in tools.values():
                    name = f"{server}{SEPARATOR}{tool.name}"
                    hinted = bool(tool.annotations and tool.annotations.read_only_hint)
                    found[name] = ServerTool(
                        tool.model_dump(mode="json", by_alias=True, exclude_none=True) | {"name": name},
                        name in self._settings.read_only or (hinted and server in self._settings.trust_hints),
                    )
            return found

        return _wait(self._start(listed))

    def lacks(self, names: Collection[str], patience: float | None = math.inf) -> dict[str, Lack]:
        """Those of these tools that cannot be called. Without `patience`, no server is started or asked."""

        async def looked() -> dict[str, Lack]:
            found = {name: Lack(reason) for name in names if (reason := self._file.why_not(name))}
            others = {name: self._links[name.partition(SEPARATOR)[0]] for name in names if name not in found}
            if patience is not None:
                await self._lists({name.partition(SEPARATOR)[0] for name in others}, patience)
            for name, link in others.items():
                if reason := link.why_not(name.partition(SEPARATOR)[2]):
                    found[name] = Lack(reason, link.has_listed)
            return found

        return _wait(self._start(looked)) if names else {}

    def kept_off(self) -> dict[str, str]:
        """The servers that are off until the user mends the file, each with the reason."""

        async def looked() -> dict[str, str]:
            faults = {name: reason for name, reason in self._file.left_out.items() if name in self._file.to_mend}
            return faults | {name: fault for name, link in self._links.items() if (fault := link.fault)}

        return _wait(self._start(looked))

    def call(self, name: str, arguments: dict[str, JsonValue], seconds: float | None = None) -> JsonValue:
        """Raises `PowerFailed` for a tool's error, a time-out or a dead server."""
        result = _wait(self.begin(name, arguments, seconds or self._settings.seconds))
        if result.is_error:
            raise PowerFailed(f"{name} failed: {' '.join(_texts(result)) or result.structured_content}")
        return value_of(result)

    def begin(
        self, name: str, arguments: dict[str, JsonValue], seconds: float, progress: "ProgressFnT | None" = None
    ) -> "Future[CallToolResult]":
        """The whole result, a tool's error included. Cancelling the future cancels the call."""
        server, _, tool = name.partition(SEPARATOR)

        async def called() -> "CallToolResult":
            if reason := self._file.why_not(name):
                raise PowerFailed(reason)
            return await self._links[server].call(tool, arguments, seconds, progress)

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

    def _start(self, work: Callable[[], Awaitable[Result]]) -> Future[Result]:
        async def on_the_loop(tasks: "TaskGroup") -> Result:
            self._follow_the_file(tasks)
            return await work()

        with self._lock:
            if self._closed:
                raise PowerFailed("the servers are closed")
            if self._running is None:
                from anyio.from_thread import start_blocking_portal

                with ExitStack() as stack:
                    portal = stack.enter_context(start_blocking_portal())
                    self._running = portal, stack.enter_context(portal.wrap_async_context_manager(_tasks()))
                    self._stack = stack.pop_all()
            portal, tasks = self._running
            return portal.start_task_soon(on_the_loop, tasks)

    def _follow_the_file(self, tasks: "TaskGroup") -> None:
        """While it cannot be read, nothing can be used."""
        from godel.tools.server_link import Link

        if self._path is None or (stamp := stamp_of(self._path)) == self._stamp:
            return
        self._file, self._stamp, links = read_server_file(self._path), stamp, {}
        for name, link in self._links.items():
            if link.entry == self._file.entries.get(name):
                links[name] = link
            else:
                link.close()
        for name, reason in self._file.left_out.items():
            _log.warning("server %s is not started: %s", name, reason)
        self._links = {}
        for name, entry in self._file.entries.items():
            if unset := entry.unset_variables():
                _log.warning("server %s needs %s, which godel's environment lacks", name, ", ".join(unset))
            self._links[name] = links.get(name) or Link(name, entry, tasks, self._start_seconds)
            self._links[name].filter = self._file.filters[name]

    async def _lists(self, servers: Iterable[str], patience: float) -> dict[str, dict[str, "Tool"]]:
        import asyncio

        links = {name: self._links[name] for name in servers if name in self._links}
        return dict(zip(links, await asyncio.gather(*(link.tools(patience) for link in links.values())), strict=True))


@asynccontextmanager
async def _tasks() -> AsyncIterator["TaskGroup"]:
    import anyio

    async with anyio.create_task_group() as tasks:
        yield tasks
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
