"""The tools that programs call: Python functions, and those of MCP servers."""

import difflib
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from pydantic import JsonValue

from godel.sandbox.process import Stopped
from godel.settings import ToolSettings
from godel.store import Store
from godel.store.tables.tools import registered_functions
from godel.tools.functions import Function, call_function, import_function
from godel.tools.servers import Servers
from godel.tools.time_limit import Overdue, within


class _Declared(NamedTuple):
    location: str | None
    read_only: bool


class Toolbox:
    """A function is imported, and the servers start, only when first needed."""

    def __init__(
        self,
        store: Store,
        settings: ToolSettings,
        functions: Mapping[str, Function] | None = None,
        servers: Servers | None = None,
    ) -> None:
        """`functions` are the caller's own, and run on its thread. `servers` stay the caller's to close."""
        self._home, self._settings, self._functions = store.home, settings, dict(functions or {})
        self._servers, self._owns_servers = servers or Servers(store.home, settings), servers is None
        self._declared = {name: _Declared(where, safe) for name, where, safe in registered_functions(store.db)}
        self._declared |= {name: _Declared(location, False) for name, location in settings.functions.items()}

    def is_read_only(self, name: str) -> bool:
        """Only the user's word counts, or the hint of a server that the user trusts."""
        if name in self._declared:
            return name in self._settings.read_only or bool(self._declared[name].read_only)
        tools = self._servers.tools() if self._settings.servers else {}
        if name not in tools:
            raise self._unknown(name, tools)
        return tools[name].read_only

    def call(self, name: str, arguments: dict[str, JsonValue]) -> JsonValue:
        """A time-out ends the program's run. It could catch an error, and wait or act all over again."""
        try:
            return self._call(name, arguments)
        except Overdue:
            raise Stopped(
                f"{name} gave no answer in {self._settings.seconds:g} s, and may have run; "
                "if it needs longer, raise tools.seconds in godel.toml"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._owns_servers:
            self._servers.close()

    def _call(self, name: str, arguments: dict[str, JsonValue]) -> JsonValue:
        if name in self._functions:
            return call_function(name, self._functions[name], arguments)
        if declared := self._declared.get(name):
            return within(
                self._settings.seconds,
                lambda: call_function(name, import_function(name, declared.location, self._home), arguments),
            )
        if not self._settings.servers:
            raise self._unknown(name, ())
        return self._servers.call(name, arguments)

    def _unknown(self, name: str, served: Iterable[str]) -> Stopped:
        similar = difflib.get_close_matches(name, [*self._declared, *served], 1, 0.5)
        fix = f"did you mean {similar[0]}?" if similar else "name it under [tools] in godel.toml"
        return Stopped(f"there is no tool {name[:80]!r}; {fix}")
