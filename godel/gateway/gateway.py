"""`godel mcp`: finding and calling the tools of many servers, and keeping the router up with them."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from godel.corpus.tool_routes import Tools, take_in_tools, tool_reading
from godel.errors import BadInput
from godel.gateway.journal import Journal, Step
from godel.gateway.program_tools import ProgramTool, program_tools
from godel.runtime.shortlist import Offer
from godel.sandbox.process import Outcome, PowerFailed
from godel.service.skills import Skills
from godel.service.tool_search import ToolSearch
from godel.settings import editing_settings, load_settings
from godel.store.store import DATABASE, Store
from godel.store.tables.routes import all_routes
from godel.store.tables.tools import skill_routes, tool_routes
from godel.texts import check_text
from godel.tools.secrets import secrets_of
from godel.tools.server_file import SEPARATOR, read_server_file, server_file
from godel.tools.servers import Servers, value_of

if TYPE_CHECKING:
    from mcp.shared.dispatcher import ProgressFnT
    from mcp.types import CallToolResult

_WAIT_FOR_SLOW_SERVERS_SECONDS = 15
_CALL_SECONDS = 3600  # The agent's own client decides when to give up.
_WAIT_FOR_A_FIT_TO_STOP_SECONDS = 5

_log = logging.getLogger("godel")


class _Closing(Exception):
    """Ends a fit that nobody is waiting for."""


def remember_servers(home: Path, file: Path) -> None:
    """In `godel.toml`, so that nights and skills know the same tools."""
    read_server_file(file)
    known = load_settings(home).tools.servers
    if known and server_file(home, known).resolve() == file.resolve():
        return
    with editing_settings(home) as document:
        document.setdefault("tools", {})["servers"] = str(file.absolute())


class Gateway:
    """It starts the servers, and makes or refits the workspace, on a thread of its own."""

    def __init__(self, home: Path, *, log: bool | None = None) -> None:
        """Nothing of its use is stored unless `log`, or failing that `traffic.log_requests`, says so."""
        settings = load_settings(home)
        if not settings.tools.servers:
            raise BadInput(f"{home} names no servers; run `godel mcp FILE` with an mcpServers file")
        self._home, self._file = home, server_file(home, settings.tools.servers)
        self.server_names = list(read_server_file(self._file).entries)
        if self._has_workspace():
            Store(home).close()
        self._servers, self._search = Servers(home, settings.tools), ToolSearch(home)
        logs = settings.traffic.log_requests if log is None else log
        self._journal = Journal(home, self._servers, settings.traffic.most_requests) if logs else None
        self._lock, self._wanted, self._closing = threading.Lock(), threading.Event(), False
        self._taken_in: Tools = {}
        self._programs: tuple[str | None, dict[str, ProgramTool]] = None, {}
        self._fitter = threading.Thread(target=self._fit, daemon=True)

    def start(self) -> None:
        self._fitter.start()

    def find(self, request: str, count: int) -> list[dict[str, Any]]:
        """The definitions of the best tools that are there now. A first search waits for the workspace."""
        check_text(request, "the request")
        if not request.strip():
            raise BadInput("the request is empty; say what you want to do")
        definitions = {name: definition for name, (definition, _) in self._catch_up().items()}
        with Store(self._home) as store, store.reading():
            routes = {name: (known.route, known.revision) for name, known in tool_routes(store.db).items()}
            by_skill = {route.name: id for id, route in all_routes(store.db).items()} | skill_routes(store.db)
        programs = self.on_offer(_WAIT_FOR_SLOW_SERVERS_SECONDS, fresh=True)
        for name, tool in programs.items():
            definitions[name] = tool.definition
            if tool.program.kind == "skill" and tool.program.name in by_skill:
                routes[name] = by_skill[tool.program.name], 0
        offers = [Offer(name, d.get("description", ""), *routes.get(name, ())) for name, d in definitions.items()]
        # A compiled skill with no parameters repeats what was once wanted, where its tools can do what is wanted now.
        replays = {
            name: one.needs for name, one in programs.items() if one.program.episodes and not one.program.parameters
        }
        shown = self._search.best(request, offers, count, behind=replays)
        if self._journal:
            self._journal.searched(request, shown)
        return [definitions[name] for name in shown]

    def kept_off(self) -> dict[str, str]:
        return self._servers.kept_off()

    def on_offer(self, patience: float | None, *, fresh: bool = False) -> dict[str, ProgramTool]:
        """The programs whose tools are there. Without `patience`, as the servers last listed them."""
        programs = {
            name: one for name, one in self.programs(fresh=fresh).items() if not one.program.rests_on_one_episode
        }
        needed = {tool for one in programs.values() for tool in one.needs}
        try:
            lacking = set(Skills(self._home, self._servers).lacks(needed, patience)) if needed else needed
        except BadInput:  # The servers' file is being edited. A search or a call says what is wrong with it.
            lacking = needed
        return {name: one for name, one in programs.items() if one.needs.isdisjoint(lacking)}

    def programs(self, *, fresh: bool = False) -> Mapping[str, ProgramTool]:
        """The adopted skills and applications, by their names as tools."""
        if self._has_workspace():
            with Store(self._home) as store:
                head = store.ledger.head()
                if fresh or head != self._programs[0]:
                    self._programs = head, program_tools(store.db, Skills(self._home, self._servers).adopted())
        return self._programs[1]

    async def call(
        self, name: str, arguments: dict[str, JsonValue], progress: "ProgressFnT | None" = None
    ) -> "CallToolResult | Outcome":
        """A server's result, whole, or a program's outcome. Cancelling it cancels the call, or the program's next."""
        if SEPARATOR not in name:
            cancelled = threading.Event()
            try:
                return await asyncio.to_thread(self._run_program, name, arguments, cancelled)
            finally:
                cancelled.set()
        step = Step(name, arguments)
        with self._journal.calling(step) if self._journal else nullcontext():
            result = await asyncio.wrap_future(self._servers.begin(name, arguments, _CALL_SECONDS, progress))
            if self._journal:
                step.result, step.success = value_of(result), not result.is_error
        return result

    def end_idle_runs(self) -> None:
        if self._journal:
            self._journal.end_idle_runs()

    def close(self) -> None:
        self._closing = True
        self._wanted.set()
        if self._journal:
            self._journal.end_runs()  # It writes while the servers end.
        self._servers.close()
        if self._journal:
            self._journal.close()
        if self._fitter.is_alive():
            self._fitter.join(_WAIT_FOR_A_FIT_TO_STOP_SECONDS)
        self._search.close()

    def _run_program(self, name: str, arguments: dict[str, JsonValue], cancelled: threading.Event) -> Outcome:
        if (tool := self.programs().get(name)) is None:
            raise BadInput(f"there is no tool {name[:80]!r}; search again, and give a name as it was found")
        if self._journal:
            self._journal.end_runs()  # A skill cannot call a skill, so no episode holds one.
        skills = Skills(self._home, self._servers)
        return skills.outcome(tool.program.kind, tool.program.name, tool.command, arguments, cancelled)

    def _has_workspace(self) -> bool:
        return (self._home / DATABASE).exists()

    def _catch_up(self) -> Tools:
        """The tools that are there now, each with a route."""
        with self._lock:
            tools = self._servers.tools(_WAIT_FOR_SLOW_SERVERS_SECONDS)
            if not self._has_workspace():
                self._create(tools)
            if tools != self._taken_in:
                with Store(self._home) as store, store.writing():
                    if take_in_tools(store.db, self._file, tools, secrets_of(self._home)):
                        self._wanted.set()
                self._taken_in = tools
            return tools

    def _create(self, tools: Tools) -> None:
        from godel.service.create import create_from

        if not tools:
            reasons = "; ".join(f"{name} is off: {reason}" for name, reason in self.kept_off().items())
            why = reasons or "the gateway's standard error says why"
            raise BadInput(f"no server of {self._file} has given a tool yet; {why}")
        try:
            create_from(self._home, tool_reading(self._file, tools), [self._file], progress=self._stop_if_closing)
        except BadInput:
            if not self._has_workspace():  # Another gateway may have finished first.
                raise

    def _fit(self) -> None:
        with self._reported("the workspace is not ready"):
            self._catch_up()
            if self._journal:
                self._wanted.set()  # For the candidates of earlier sessions.
        while self._wanted.wait():
            self._wanted.clear()
            if self._closing:
                return
            with self._reported("the router was not refitted"), Store(self._home) as store:
                from godel.service.nights import refit_now

                for line in refit_now(store, self._stop_if_closing):
                    if line.outcome != "adopted":
                        _log.warning("the refit was refused; see `godel show %d`. All tools can be found", line.number)

    @contextmanager
    def _reported(self, what: str) -> Iterator[None]:
        try:
            yield
        except (BadInput, PowerFailed, OSError, sqlite3.Error, _Closing) as error:
            if not self._closing:
                _log.warning("%s: %s", what, error)

    def _stop_if_closing(self, *_: object) -> None:
        if self._closing:
            raise _Closing
