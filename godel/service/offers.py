"""Which adopted programs are not on offer, as far as that can be told without starting a server."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from godel.errors import BadInput
from godel.sandbox.program import Program
from godel.settings import ToolSettings
from godel.store import Store
from godel.store.tables.tools import skill_routes

if TYPE_CHECKING:
    from godel.runtime.terms import Terms


class Offered(NamedTuple):
    terms: "Terms"
    is_outdated: Callable[[], bool]
    """Whether the servers' file has changed since."""


def why_not_offered(store: Store, settings: ToolSettings, program: Program) -> str | None:
    """For an application, why some of its commands are not."""
    from godel.programs.needs import tools_needed
    from godel.tools.declarations import missing_tools

    if program.rests_on_one_episode:
        return "it was compiled from one episode"
    commands = program.contract.commands if program.contract else ["run"]
    tools = sorted({tool for command in commands for tool in tools_needed(program, command)})
    return next(iter(missing_tools(store, settings, tools).values()), None)


def offered(store: Store, settings: ToolSettings, terms: "Terms") -> Offered:
    """The terms without the routes that were made for skills that are not on offer."""
    if not (routes := skill_routes(store.db)):
        return Offered(terms, lambda: False)
    from godel.tools.server_file import server_file, stamp_of

    file = server_file(store.home, settings.servers) if settings.servers else None
    stamp, withheld = file and stamp_of(file), set()
    with suppress(BadInput):  # Loading a damaged variant names it.
        for one in [one for one in store.in_force().programs if one.kind == "skill" and one.name in routes]:
            if why_not_offered(store, settings, Program.decode(store.artefacts.get(one.program))):
                withheld.add(routes[one.name])
    return Offered(terms.offering(lambda route: route.id not in withheld), lambda: stamp != (file and stamp_of(file)))
