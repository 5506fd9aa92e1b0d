"""The Python API for tools, episodes, and running what was adopted."""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import JsonValue, TypeAdapter, ValidationError

from godel.corpus.episodes import Call, Episode, record_episode
from godel.corpus.readers.rows import Place, read_text
from godel.corpus.routes import find_route
from godel.errors import BadInput, ProgramFailed, first_problem
from godel.messages import Message, Program, ProgramKind
from godel.night.skill_routes import skill_routes
from godel.programs.powers import Powers
from godel.programs.tools import Function, Toolbox, register
from godel.sandbox.limits import SKILL_LIMITS
from godel.sandbox.process import Outcome, Sandbox
from godel.settings import find_home, load_settings
from godel.store import Store
from godel.store.app_data import app_data

if TYPE_CHECKING:
    from godel.programs.servers import Servers

AnyFunction = TypeVar("AnyFunction", bound=Function)


class Recorded(Message):
    read: int
    new: int


class Skills:
    """One workspace's tools, episodes, skills and applications. It follows adoptions, and threads can share it."""

    def __init__(self, home: Path, servers: "Servers | None" = None) -> None:
        """`servers` that are running already stay the caller's to close."""
        Store(home).close()
        self._home, self._settings, self._functions = home, load_settings(home).tools, dict[str, Function]()
        self._owns_servers = servers is None
        if servers is None and self._settings.servers:
            from godel.programs.servers import Servers

            servers = Servers(home, self._settings)
        self._servers = servers

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        return cls(find_home(home))

    def register(self, function: AnyFunction, *, name: str | None = None, read_only: bool = False) -> AnyFunction:
        """Make a function a tool. Declare it `read_only` only if it changes nothing."""
        name = name or getattr(function, "__name__", "")
        if not callable(function) or not name or name == "<lambda>":
            raise BadInput("a tool is a function with a name; give one with name=")
        with Store(self._home) as store:
            register(store.db, name, function, read_only=read_only)
        self._functions[name] = function
        return function

    def record(self, request: str, calls: Iterable[Call | Mapping[str, Any]], *, success: bool) -> None:
        """Each call has `tool`, `arguments` and `result`. A night compiles successful episodes into skills."""
        try:
            episode = Episode.model_validate({"request": request, "calls": calls, "success": success})
        except ValidationError as error:
            raise BadInput(f"the episode's {first_problem(error)}") from None
        with Store(self._home) as store, store.writing():
            record_episode(store.db, episode)

    def adopted(self) -> list[Program]:
        """The skills and applications in force."""
        with Store(self._home) as store:
            return [Program.model_validate_json(store.artefacts.get(i.program)) for i in store.in_force().programs]

    def run(self, skill: str, /, **arguments: Any) -> JsonValue:
        """By its name or its route's. Raises `ProgramFailed` if it does not finish."""
        return _value(skill, self.outcome("skill", skill, "run", arguments))

    def run_app(self, application: str, command: str, /, **arguments: Any) -> JsonValue:
        """What a command writes is kept only if it finishes."""
        return _value(application, self.outcome("app", application, command, arguments))

    def outcome(self, kind: ProgramKind, name: str, command: str, arguments: Mapping[str, Any]) -> Outcome:
        try:
            arguments = TypeAdapter(dict[str, JsonValue]).validate_python(arguments)
        except ValidationError:
            raise BadInput(f"the arguments for {name} must be plain JSON values") from None
        with Store(self._home) as store:
            program, tools = _adopted(store, kind, name), Toolbox(store, self._settings, self._functions, self._servers)
        if program.contract and command not in program.contract.commands:
            raise BadInput(f"{name} has no command {command!r}; choose from {', '.join(program.contract.commands)}")
        kept: AbstractContextManager[dict[str, str]] = app_data(self._home, name) if kind == "app" else nullcontext({})
        with Sandbox(program, SKILL_LIMITS) as sandbox, kept as data:
            changed = dict(data)
            outcome = sandbox.call(command, arguments, Powers(program, tools, changed).by_name())
            if not outcome.failure:
                data.update(changed)
        return outcome

    def close(self) -> None:
        if self._servers and self._owns_servers:
            self._servers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def record_file(store: Store, file: Path) -> Recorded:
    """JSON Lines, an episode a line. All are recorded or none, and none twice."""
    lines = [(Place(file, at), line) for at, line in enumerate(read_text(file).split("\n"), 1) if line.strip()]
    if not lines:
        raise BadInput(f"{file} is empty; give one episode a line, with request, calls and success")
    new = 0
    with store.writing():
        for place, line in lines:
            try:
                new += record_episode(store.db, Episode.model_validate_json(line, extra="ignore"), unless_known=True)
            except ValidationError as error:
                raise BadInput(f"{place}: {first_problem(error)}") from None
            except BadInput as error:
                raise BadInput(f"{place}: {error}") from None
    return Recorded(read=len(lines), new=new)


def _adopted(store: Store, kind: ProgramKind, name: str) -> Program:
    installed = {i.name: i.program for i in store.in_force().programs if i.kind == kind}
    by_route = {route: skill for skill, route in skill_routes(store.db).items()}
    digest = installed.get(name) or installed.get(by_route.get(find_route(store.db, name) or 0, ""))
    if digest is None:
        raise BadInput(f"no {kind} {name!r} is adopted; `godel {kind} list` shows each one's state")
    return Program.model_validate_json(store.artefacts.get(digest))


def _value(name: str, outcome: Outcome) -> JsonValue:
    if outcome.failure:
        raise ProgramFailed(f"{name} failed: {outcome.failure}")
    return outcome.value
