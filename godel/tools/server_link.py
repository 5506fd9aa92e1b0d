"""One MCP server over stdio: starting it, following its list of tools, and calling them. It lives on one event loop."""

import logging
import math
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.abc import TaskGroup
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError
from pydantic import JsonValue, ValidationError

from godel.errors import first_problem
from godel.sandbox.process import PowerFailed
from godel.tools.leniency import mend_answers, unwrapped
from godel.tools.server_file import Entry
from godel.tools.server_output import ENCODING
from godel.tools.switches import ToolFilter
from godel.tools.time_limit import Overdue

_MOST_PAGES = 1000
_LONGEST_NAME = 128  # As the protocol says.
_WAIT_FOR_A_NEW_LIST_SECONDS = 2
# A server need not announce changes, and may end the subscription that carries them.
_LIST_LASTS_SECONDS = 60
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 300

_log = logging.getLogger("godel")


class Link:
    def __init__(self, name: str, entry: Entry, tasks: TaskGroup, answer_seconds: float) -> None:
        """The server has `answer_seconds` to start, and to list its tools."""
        self._name, self.entry, self._tasks, self._answer_seconds = name, entry, tasks, answer_seconds
        self.filter = ToolFilter(name)
        self._life: _Life | None = None
        self._ended: _Life | None = None
        self._pause, self._retry_at, self._warned = 0.0, 0.0, set[str]()

    @property
    def _last(self) -> "_Life | None":
        """The latest process that has started, or failed to."""
        return self._life if self._life and self._life.ready.is_set() else self._ended

    @property
    def has_listed(self) -> bool:
        """Whether its latest start succeeded."""
        return bool(self._last and self._last.was_up)

    @property
    def fault(self) -> str | None:
        """Why its filter keeps it off, by the tools that it last listed."""
        fault = self.filter.fault(self._last.tools) if self._last and self.has_listed else None
        if fault and fault not in self._warned:
            self._warned.add(fault)
            _log.warning("server %s is kept off: %s", self._name, fault)
        return fault

    def why_not(self, tool: str) -> str | None:
        """Why it did not offer this tool when it was last asked."""
        if not self._last or not self.has_listed:
            return f"server {self._name} is down: {self._last.failure if self._last else 'it has not started yet'}"
        if fault := self.fault:
            return f"server {self._name} is kept off: {fault}"
        return None if tool in self._last.tools else f"server {self._name} has no tool {tool[:80]!r}"

    def close(self) -> None:
        if self._life:
            self._life.end("the servers' file has changed")

    async def tools(self, patience: float) -> dict[str, types.Tool]:
        """Empty while it is down. One that failed to start is tried again after a pause, and is not waited for."""
        if self._life is None and anyio.current_time() < self._retry_at:
            return {}
        life = self._life or self._start()
        with anyio.move_on_at(life.started + (0 if self._pause else patience)):
            await life.ready.wait()
        if life.client and life.list_is_old:
            life.list_again()
        with anyio.move_on_at(life.stale_since + _WAIT_FOR_A_NEW_LIST_SECONDS):
            await life.fresh.wait()
        if not life.client or self.fault:
            return {}
        return {name: tool for name, tool in life.tools.items() if self.filter.allows(name)}

    async def call(
        self, tool: str, arguments: dict[str, JsonValue], seconds: float, progress: ProgressFnT | None
    ) -> types.CallToolResult:
        """It is sent once, whatever happens."""
        life = self._life or self._start()
        await life.ready.wait()
        if life.client is None:
            raise PowerFailed(f"server {self._name} is down: {life.failure}")
        # A server may answer to other spellings of a name, which a filter would not know.
        if (self.filter.lists or self.fault) and (reason := self.why_not(tool)):
            raise PowerFailed(reason)
        life.calls += 1
        try:
            return unwrapped(await life.client.call_tool(tool, arguments, seconds, progress))
        except RequestTimeoutError:
            life.list_again()  # Which shows whether the whole server hangs.
            raise Overdue(f"server {self._name} gave no answer in {seconds:g} s; the call may have run") from None
        except anyio.get_cancelled_exc_class():
            life.list_again()
            raise
        except ConnectionClosedError:
            raise PowerFailed(f"server {self._name} ended before it answered; the call may have run") from None
        except (MCPError, ValidationError, RuntimeError) as error:
            raise PowerFailed(f"server {self._name} failed the call: {_cause(error)}") from error
        finally:
            life.calls -= 1

    def _start(self) -> "_Life":
        life = self._life = _Life(self.entry, self._answer_seconds)
        self._tasks.start_soon(self._follow, life)
        return life

    async def _follow(self, life: "_Life") -> None:
        self._tasks.start_soon(life.run)
        await life.ready.wait()
        if life.was_up:
            self._pause = 0
        await life.ended.wait()
        self._life, self._ended = None, life
        if not life.was_up:
            self._pause = min(2 * self._pause or _FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS)
            self._retry_at = anyio.current_time() + self._pause
        _log.warning("server %s %s: %s", self._name, "stopped" if life.was_up else "did not start", life.failure)


class _Life:
    """Of one process."""

    def __init__(self, entry: Entry, answer_seconds: float) -> None:
        self._entry, self._answer_seconds = entry, answer_seconds
        self.client: Client | None = None
        self.tools: dict[str, types.Tool] = {}
        self.started, self.stale_since = anyio.current_time(), -math.inf
        self.ready, self.fresh, self.ended, self._woken = (anyio.Event() for _ in range(4))
        self.was_up, self.failure, self.calls = False, "it was closed", 0

    async def run(self) -> None:
        try:
            try:
                await self._serve("auto")
            except* ConnectionClosedError:
                if self.was_up:
                    raise
                await self._serve("legacy")  # Some older servers exit at any first message but `initialize`.
        except Exception as error:
            self.end(_cause(error))
        finally:
            self.end(self.failure)

    @property
    def list_is_old(self) -> bool:
        return anyio.current_time() > max(self.started, self.stale_since) + _LIST_LASTS_SECONDS

    def list_again(self) -> None:
        if self.fresh.is_set():
            self.fresh, self.stale_since = anyio.Event(), anyio.current_time()
        self._woken.set()

    def end(self, failure: str) -> None:
        if not self.ended.is_set():
            self.client, self.failure = None, failure
        for event in (self.ended, self.ready, self.fresh, self._woken):
            event.set()

    async def _serve(self, mode: str) -> None:
        client = Client(
            self._pipes(),
            mode=mode,
            message_handler=self._heard,
            middleware=[mend_answers],
            cache=None,
            validate_tool_results=False,
        )
        with anyio.fail_after(self._answer_seconds) as starting:
            async with client, AsyncExitStack() as stack:
                if offer := client.server_capabilities.tools:
                    if offer.list_changed:
                        # An older server tells us unasked.
                        with suppress(ListenNotSupportedError, SubscriptionLost, MCPError):
                            await stack.enter_async_context(client.listen(tools_list_changed=True))
                    self.tools = await _listed(client)
                starting.deadline, self.client, self.was_up = math.inf, client, True
                self.ready.set()
                await self._follow_the_list(client)

    async def _follow_the_list(self, client: Client) -> None:
        while True:
            if not self._woken.is_set():
                self.fresh.set()
            await self._woken.wait()
            if self.ended.is_set():
                return
            self._woken = anyio.Event()
            try:
                with anyio.fail_after(self._answer_seconds):
                    self.tools = await _listed(client)
            except TimeoutError as error:
                if self.calls:  # It may be one that does one thing at a time.
                    self.list_again()
                else:
                    self.end(_cause(error))
            except (MCPError, ValidationError) as error:
                _log.warning("a server's tools were not listed again: %s", _cause(error))

    async def _heard(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self.list_again()

    @asynccontextmanager
    async def _pipes(self) -> AsyncIterator[Any]:
        """The SDK's transport, with the server's messages relayed: nothing else tells when an idle server dies."""
        parameters = StdioServerParameters.model_validate(
            self._entry.model_dump(exclude={"env_file"}) | {"encoding": ENCODING}
        )
        send, receive = anyio.create_memory_object_stream[Any]()

        async def relay() -> None:
            with send, suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                async for message in read:
                    await send.send(message)
            if self.was_up:
                self.end(_cause(EOFError()))

        with send, receive:
            # Not `sys.stderr`, which a notebook replaces with something that no process can write to.
            async with (
                stdio_client(parameters, sys.__stderr__ or sys.stderr) as (read, write),
                anyio.create_task_group() as tasks,
            ):
                tasks.start_soon(relay)
                yield receive, write
                tasks.cancel_scope.cancel()


async def _listed(client: Client) -> dict[str, types.Tool]:
    tools: dict[str, types.Tool] = {}
    cursors: list[str | None] = [None]
    for _ in range(_MOST_PAGES):
        page, known = await client.list_tools(cursor=cursors[-1]), len(tools)
        tools |= {tool.name: tool for tool in page.tools}
        # An empty cursor is a cursor. A server that means it as the end starts over, and is seen to go round.
        if page.next_cursor is None or (page.next_cursor in cursors and len(tools) == known):
            return {name: tool for name, tool in tools.items() if 0 < len(name) <= _LONGEST_NAME}
        cursors.append(page.next_cursor)
    raise MCPError(types.INTERNAL_ERROR, f"its list of tools has over {_MOST_PAGES:,} pages")


def _cause(error: BaseException) -> str:
    match error:
        case BaseExceptionGroup():
            return _cause(error.exceptions[0])
        case TimeoutError():
            return "it did not answer in time"
        case ConnectionClosedError() | EOFError():
            return "its process ended; see what it wrote to standard error"
        case ValidationError():
            return f"its answer breaks the protocol: {first_problem(error)}"
    return str(error) or type(error).__name__
