"""The Python API for tools, episodes, and running what was adopted."""

import math
import os
import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from pydantic import JsonValue, ValidationError

from godel.corpus.labels import find_route
from godel.corpus.skill_schemas import schema_of
from godel.errors import BadInput, ProgramFailed, first_problem
from godel.formats.json_file import load_json
from godel.formats.json_values import Item, items
from godel.formats.rows import UTF_8, read_text
from godel.masking import Secrets
from godel.message import Message
from godel.programs.needs import tools_needed
from godel.programs.powers import Powers
from godel.runtime.decision import Decision
from godel.runtime.route import NO_ROUTE
from godel.sandbox.limits import SKILL_LIMITS
from godel.sandbox.process import Outcome, Sandbox
from godel.sandbox.program import Program, ProgramKind
from godel.service.in_words import decision_in_words
from godel.settings import find_home, load_settings
from godel.store import Store
from godel.store.app_data import app_data
from godel.store.tables.episodes import MOST_EPISODES, Call, Episode, record_episode
from godel.store.tables.state import note_edit
from godel.store.tables.tools import gone_tools, set_gone, skill_routes
from godel.texts import check_text
from godel.tools.functions import Function, register
from godel.tools.plain_json import plain_arguments, plain_json
from godel.tools.secrets import secrets_of
from godel.tools.servers import Servers
from godel.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from godel.service.follow_ups import After
    from godel.service.requests import Values
    from godel.service.router import Router

AnyFunction = TypeVar("AnyFunction", bound=Function)


class Recorded(Message):
    read: int
    new: int
    kept_at_most: int = MOST_EPISODES


class NotReady(RuntimeError):
    """A request was no ready call of a skill, so nothing ran. Give `decision` as `after`, with the user's answer."""

    def __init__(self, why: str, decision: Decision) -> None:
        super().__init__(f"nothing ran, since {why}")
        self.decision = decision


class Skills:
    """One workspace's tools, episodes, skills and applications. It follows adoptions, and threads can share it."""

    def __init__(self, home: Path, servers: Servers | None = None) -> None:
        """`servers` that are running already stay the caller's to close."""
        Store(home).close()
        self._home, self._settings, self._functions = home, load_settings(home).tools, dict[str, Function]()
        self._servers, self._owns_servers = servers or Servers(home, self._settings), servers is None
        self._router: Router | None = None
        self._opening = threading.Lock()

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        return cls(find_home(home))

    def register(self, function: AnyFunction, *, name: str | None = None, read_only: bool = False) -> AnyFunction:
        """Make a function a tool. Declare it `read_only` only if it changes nothing."""
        name = name or getattr(function, "__name__", "")
        if not callable(function) or not name or name == "<lambda>":
            raise BadInput("a tool is a function with a name; give one with name=")
        check_text(name, "a tool's name")
        if not isinstance(read_only, bool):
            raise BadInput(f"read_only is {read_only!r}; give True or False")
        with Store(self._home) as store:
            register(store.db, name, function, read_only=read_only)
        self._functions[name] = function
        return function

    def record(self, request: str, calls: Iterable[Call | Mapping[str, Any]], *, success: bool) -> None:
        """Each call has `tool`, `arguments` and `result`. A night compiles successful episodes into skills."""
        episode = _episode({"request": request, "calls": calls, "success": success}, secrets_of(self._home))
        with Store(self._home) as store, store.writing():
            record_episode(store.db, episode, time=int(time.time()))

    def adopted(self) -> list[Program]:
        """The skills and applications in force."""
        with Store(self._home) as store:
            return [Program.decode(store.artefacts.get(i.program)) for i in store.in_force().programs]

    def run(self, skill: str, /, **arguments: Any) -> JsonValue:
        """By its name or its route's. Raises `ProgramFailed` if it does not finish."""
        return _value(skill, self.outcome("skill", skill, "run", arguments))

    def run_request(
        self,
        request: str,
        skill: str | None = None,
        *,
        values: "Values | None" = None,
        after: "After | None" = None,
        now: datetime | str | None = None,
    ) -> JsonValue:
        """Run the skill that the request asks for, which must be `skill` if that is given. Raises `NotReady`."""
        name, decision = self.asked_for(request, skill, values=values, after=after, now=now)
        return _value(name, self.outcome("skill", name, "run", decision.arguments))

    def asked_for(self, request: str, skill: str | None = None, **context: Any) -> tuple[str, Decision]:
        """The skill's name, and a decision whose arguments it can be run with. `context` is for `Router.route`."""
        from godel.service.router import Router

        with Store(self._home) as store:
            wanted = None if skill is None else _adopted(store, "skill", skill)
            with self._opening:
                self._router = self._router or Router(self._home)
            decision = self._router.route(request, **context)
            return _skill_of(store, decision, wanted), decision

    def run_app(self, application: str, command: str, /, **arguments: Any) -> JsonValue:
        """What a command writes is kept only if it finishes."""
        return _value(application, self.outcome("app", application, command, arguments))

    def outcome(
        self,
        kind: ProgramKind,
        name: str,
        command: str,
        arguments: Mapping[str, Any],
        cancelled: threading.Event | None = None,
    ) -> Outcome:
        """Once `cancelled` is set, the program is stopped before it calls another tool."""
        arguments = plain_arguments(arguments)
        with Store(self._home) as store:
            program, tools = _adopted(store, kind, name), Toolbox(store, self._settings, self._functions, self._servers)
        if program.contract and command not in program.contract.commands:
            raise BadInput(f"{name} has no command {command!r}; choose from {', '.join(program.contract.commands)}")
        needed = tools_needed(program, command)
        tools.import_functions(needed)
        if lacking := self.lacks(needed, math.inf):
            return Outcome(failure=f"it was not started, since {min(lacking.values())}")
        kept: AbstractContextManager[dict[str, str]] = app_data(self._home, name) if kind == "app" else nullcontext({})
        with Sandbox(program, SKILL_LIMITS) as sandbox, kept as data:
            changed = dict(data)
            outcome = sandbox.call(command, arguments, Powers(program, tools, changed, cancelled).by_name())
            if not outcome.failure:
                data.update(changed)
        return outcome

    def lacks(self, tools: Collection[str], patience: float | None) -> dict[str, str]:
        """Why each of these tools cannot be called. What a server says is kept, for those who route without it."""
        with Store(self._home) as store:
            lacks, gone = (
                Toolbox(store, self._settings, self._functions, self._servers).lacks(tools, patience),
                gone_tools(store.db),
            )
            changed = {
                name
                for name in tools
                if (name not in lacks if name in gone else name in lacks and lacks[name].is_servers_word)
            }
            # Two gateways that go by lists of different ages must not take turns to write.
            if changed and patience is not None:
                with suppress(sqlite3.OperationalError), store.writing():
                    for name in changed:
                        set_gone(store.db, name, name not in gone)
                    note_edit(store.db, needs_refit=False)
        return {name: lack.reason for name, lack in lacks.items()}

    def close(self) -> None:
        if self._router:
            self._router.close()
        if self._owns_servers:
            self._servers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def record_file(store: Store, file: Path, encoding: str = UTF_8) -> Recorded:
    """JSON Lines, or a JSON list. All are recorded or none, and none twice."""
    found = [
        item
        for place, value in load_json(file, read_text(file, encoding), numbers_as_text=False)
        for item in (items(value, place, "episode") if isinstance(value, list) else [Item(place, value)])
    ]
    if not found:
        raise BadInput(f"{file} is empty; give one episode a line, with request, calls and success")
    new, secrets = 0, secrets_of(store.home)
    with store.writing():
        # Earlier ones would be erased at once, and be new again the next time.
        for place, value in found[-MOST_EPISODES:]:
            try:
                new += record_episode(store.db, _episode(value, secrets, extra="ignore"), unless_known=True)
            except BadInput as error:
                raise BadInput(f"{place}: {error}") from None
    return Recorded(read=len(found), new=new)


def _episode(given: object, secrets: Secrets, extra: Literal["forbid", "ignore"] = "forbid") -> Episode:
    """Results become what a skill would get from the tool itself."""
    fields: Any = plain_json(given, "an episode", nan_as_null=True)
    if not isinstance(fields, dict):
        raise BadInput("an episode is an object with request, calls and success")
    try:
        episode = Episode.model_validate(fields, extra=extra)
    except ValidationError as error:
        raise BadInput(first_problem(error)) from None
    for at, call in enumerate(fields["calls"]):
        # `args` or `output` must not pass for a log's own notes.
        missing = [name for name in Call.model_fields if name not in call]
        if missing and (others := [name for name in call if name not in Call.model_fields]):
            raise BadInput(f"calls.{at} has {others[0][:80]!r} but no {missing[0]!r}; rename it, or add {missing[0]!r}")
    check_text(episode.request)
    return episode.but(request=secrets.mask(episode.request), calls=episode.masked_calls(secrets))


def _adopted(store: Store, kind: ProgramKind, name: str, *, by_route: bool = False) -> Program:
    """By its own name first, unless `by_route`."""
    installed = {i.name: i.program for i in store.in_force().programs if i.kind == kind}
    digest = installed.get(name)
    if kind == "skill" and (digest is None or by_route):
        routes = skill_routes(store.db)
        of_route = {route: installed.get(skill) for skill, route in routes.items()}
        # A skill that has no route of its own serves the user's route of its name.
        digest = of_route.get(find_route(store.db, name) or NO_ROUTE) or (None if name in routes else digest)
    if digest is None:
        raise BadInput(f"no {kind} {name!r} is adopted; `godel {kind} list` shows each one's state")
    return Program.decode(store.artefacts.get(digest))


def _skill_of(store: Store, decision: Decision, wanted: Program | None) -> str:
    def refusal(why: str) -> NotReady:
        return NotReady(f"{why}: {decision_in_words(decision)}", decision)

    if decision.route is None:
        raise refusal("the request asks for several things" if decision.calls else "the request is no call")
    try:
        program = _adopted(store, "skill", decision.route, by_route=True)
    except BadInput:
        raise refusal("the request's route is no skill") from None
    if wanted and program.name != wanted.name:
        raise refusal(f"the request asks for another skill than {wanted.name}")
    if not decision.ready:
        raise refusal("the call is not ready")
    # The route may be the user's own, with other arguments.
    schema, given = schema_of(program, "run", []), decision.arguments.keys()
    if odd := (set(schema["required"]) - given) | (given - schema["properties"].keys()):
        raise refusal(f"the skill and its route differ in the argument {min(odd)}")
    return program.name


def _value(name: str, outcome: Outcome) -> JsonValue:
    if outcome.failure:
        raise ProgramFailed(f"{name} failed: {outcome.failure}")
    return outcome.value
