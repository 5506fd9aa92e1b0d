"""The tools that programs call: Python functions, and those of MCP servers."""

import difflib
import importlib.util
import inspect
import pkgutil
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from pydantic import JsonValue

from godel.corpus.texts import fingerprint
from godel.errors import BadInput
from godel.programs.plain_json import plain_json
from godel.sandbox.process import PowerFailed, Stopped
from godel.settings import ToolSettings
from godel.store import Store

if TYPE_CHECKING:
    from godel.programs.servers import Servers

Function = Callable[..., Any]

# Without it, a second thread would find a file's module half run.
_IMPORTING = threading.RLock()


class _Declared(NamedTuple):
    location: str | None
    read_only: bool


def register(db: sqlite3.Connection, name: str, function: Function, *, read_only: bool) -> None:
    """Tell other processes of a function, and where to import it from if they can."""
    module, qualified = sys.modules.get(getattr(function, "__module__", "")), getattr(function, "__qualname__", "")
    location = None
    # Importing a script would run it.
    if module and module.__name__ != "__main__" and getattr(module, qualified, None) is function:
        file = getattr(module, "__file__", None) or ""
        location = f"{file if file.endswith('.py') and not module.__package__ else module.__name__}:{qualified}"
    db.execute("INSERT OR REPLACE INTO tools VALUES (?, ?, ?)", (name, location, read_only))


class Toolbox:
    """A function is imported, and the servers start, only when first needed."""

    def __init__(
        self,
        store: Store,
        settings: ToolSettings,
        functions: Mapping[str, Function] | None = None,
        servers: "Servers | None" = None,
    ) -> None:
        self._home, self._settings, self._functions = store.home, settings, dict(functions or {})
        self._lent = servers
        self._declared = {name: _Declared(*rest) for name, *rest in store.db.execute("SELECT * FROM tools")}
        self._declared |= {name: _Declared(location, False) for name, location in settings.functions.items()}

    def is_read_only(self, name: str) -> bool:
        """Only the user's word counts, or the hint of a server that the user trusts."""
        if name in self._declared:
            return name in self._settings.read_only or bool(self._declared[name].read_only)
        tools = self._servers.tools() if self._servers else {}
        if name not in tools:
            raise self._unknown(name, tools)
        return tools[name].read_only

    def call(self, name: str, arguments: dict[str, JsonValue]) -> JsonValue:
        if name not in self._declared:
            if not self._servers:
                raise self._unknown(name, ())
            return self._servers.call(name, arguments)
        function = self._function(name)
        try:
            result = function(**arguments)
            if inspect.iscoroutine(result):
                import anyio.from_thread

                with anyio.from_thread.start_blocking_portal() as portal:  # The caller may have a loop of its own.
                    result = portal.call(lambda waited: waited, result)
        except (Exception, SystemExit) as error:
            raise PowerFailed(f"{name} failed with {type(error).__name__}: {error}") from error
        try:
            return plain_json(result, f"what {name} returns", nan_as_null=True)
        except BadInput as error:
            raise PowerFailed(str(error)) from error

    def close(self) -> None:
        if not self._lent and (servers := vars(self).get("_servers")):
            servers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _servers(self) -> "Servers | None":
        if self._lent or self._settings.servers is None:
            return self._lent
        from godel.programs.servers import Servers

        return Servers(self._home, self._settings)

    def _function(self, name: str) -> Function:
        if name not in self._functions:
            self._functions[name] = _imported(name, self._declared[name].location, self._home)
        return self._functions[name]

    def _unknown(self, name: str, served: Iterable[str]) -> Stopped:
        similar = difflib.get_close_matches(name, [*self._declared, *served], 1, 0.5)
        fix = f"did you mean {similar[0]}?" if similar else "name it under [tools] in godel.toml"
        return Stopped(f"there is no tool {name[:80]!r}; {fix}")


def _imported(name: str, location: str | None, home: Path) -> Function:
    if location is None:
        raise BadInput(
            f"the tool {name} exists only in the program that registered it; "
            "name it in godel.toml, under [tools.functions] and, if it changes nothing, in read_only"
        )
    place, _, attribute = location.rpartition(":")
    try:
        found: Function = (
            attrgetter(attribute)(_module_at(home / Path(place).expanduser()))
            if place.endswith(".py")
            else pkgutil.resolve_name(location)
        )
    except (Exception, SystemExit) as error:
        raise BadInput(f"the tool {name} cannot be imported from {location}: {error!r}") from error
    return found


def _module_at(path: Path) -> object:
    name = f"godel_tools_{fingerprint(str(path))}"
    with _IMPORTING:
        if name not in sys.modules:
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec and spec.loader
            if (folder := str(path.absolute().parent)) not in sys.path:
                sys.path.append(folder)  # Like a script, it may import the files beside it.
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]
