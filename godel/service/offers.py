"""Which adopted programs are not on offer, as far as that can be told without starting a server."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from godel.errors import BadInput
from godel.programs.needs import tools_named
from godel.runtime.terms import Terms
from godel.sandbox.program import Program
from godel.settings import ToolSettings
from godel.store import Store
from godel.store.tables.tools import skill_routes
from godel.tools.declarations import missing_tools
from godel.tools.server_file import server_file, stamp_of


def why_not_offered(store: Store, settings: ToolSettings, program: Program) -> str | None:
    """For an application, why some of its commands are not."""
    if program.rests_on_one_episode:
        return "it was compiled from one episode"
    commands = program.contract.commands if program.contract else ["run"]
    tools = sorted({tool for command in commands for tool in tools_named(program.source, command)})
    return next(iter(missing_tools(store, settings, tools).values()), None)


@dataclass(frozen=True)
class Withheld:
    """The routes that were made for skills that are not on offer."""

    routes: frozenset[int]
    _file: Path | None
    _stamp: tuple[int, ...]

    @property
    def is_outdated(self) -> bool:
        return self._file is not None and stamp_of(self._file) != self._stamp

    def off(self, terms: Terms) -> Terms:
        return terms.offering(lambda route: route.id not in self.routes) if self.routes else terms


def withheld(store: Store, settings: ToolSettings) -> Withheld:
    routes, found = skill_routes(store.db), set()
    file = server_file(store.home, settings.servers) if routes and settings.servers else None
    stamp = stamp_of(file) if file else ()
    with suppress(BadInput):  # Loading a damaged variant names it.
        for one in store.in_force().programs if routes else ():
            is_routed = one.kind == "skill" and one.name in routes
            if is_routed and why_not_offered(store, settings, Program.decode(store.artefacts.get(one.program))):
                found.add(routes[one.name])
    return Withheld(frozenset(found), file, stamp)
