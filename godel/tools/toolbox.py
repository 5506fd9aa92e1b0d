"""The tools that programs call: Python functions, and those of MCP servers."""

import difflib
import math
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Self

from pydantic import JsonValue

from godel.sandbox.process import Stopped
from godel.settings import ToolSettings
from godel.store import Store
from godel.tools.declarations import declared_functions
from godel.tools.functions import Function, call_function, import_function
from godel.tools.server_file import SEPARATOR
from godel.tools.servers import Lack, Servers
from godel.tools.time_limit import Overdue, within

_CALLS_LENGTHS_IN_A_RUN, _LEAST_RUN_SECONDS = 5, 60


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
        self._declared = declared_functions(store, settings)

    @property
    def run_seconds(self) -> float:
        return self._settings.run_seconds or max(_CALLS_LENGTHS_IN_A_RUN * self._settings.seconds, _LEAST_RUN_SECONDS)

    def lacks(self, names: Collection[str], patience: float | None) -> dict[str, Lack]:
        """Those of these tools that cannot be called from this process. `patience` is as for the servers."""
        found = self._servers.lacks([name for name in names if name not in self._declared], patience)
        for name in self._declared.keys() & names - self._functions.keys():
            if self._declared[name].location is None:
                found[name] = Lack(f"the tool {name} exists only in the program that registered it")
            elif reason := self._declared[name].why_not(name, self._home):
                found[name] = Lack(reason)
        return found

    def import_functions(self, names: Collection[str]) -> None:
        """Those among them, so that a run does not stop halfway at one that is gone."""
        for name in sorted(self._declared.keys() & names - self._functions.keys()):
            with suppress(Overdue):  # Its call will say so.
                within(
                    self._settings.seconds, partial(import_function, name, self._declared[name].location, self._home)
                )

    def is_read_only(self, name: str) -> bool:
        """Only the user's word counts, or the hint of a server that the user trusts."""
        if name in self._declared:
            return name in self._settings.read_only or bool(self._declared[name].read_only)
        if not self._settings.servers:
            raise self._unknown(name, ())
        if tool := self._servers.tools(only=name.partition(SEPARATOR)[0]).get(name):
            return tool.read_only
        lack = self._servers.lacks([name], None).get(name)
        if lack and SEPARATOR in name and not lack.is_servers_word:
            raise Stopped(lack.reason)
        raise self._unknown(name, self._servers.tools())

    def call(self, name: str, arguments: dict[str, JsonValue], left: float = math.inf) -> JsonValue:
        """A time-out ends the program's run. It could catch an error, and wait or act all over again."""
        try:
            return self._call(name, arguments, min(left, self._settings.seconds))
        except Overdue:
            if left < self._settings.seconds:
                raise self.overrun(f", during {name}, which may have run") from None
            raise Stopped(
                f"{name} gave no answer in {self._settings.seconds:g} s, and may have run; "
                "if it needs longer, raise tools.seconds in godel.toml"
            ) from None

    def overrun(self, when: str = "") -> Stopped:
        return Stopped(
            f"the run passed {self.run_seconds:g} s{when}; if it needs longer, raise tools.run_seconds in godel.toml"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._owns_servers:
            self._servers.close()

    def _call(self, name: str, arguments: dict[str, JsonValue], seconds: float) -> JsonValue:
        if name in self._functions:
            return call_function(name, self._functions[name], arguments)
        if declared := self._declared.get(name):
            return within(
                seconds,
                lambda: call_function(name, import_function(name, declared.location, self._home), arguments),
            )
        if not self._settings.servers:
            raise self._unknown(name, ())
        return self._servers.call(name, arguments, seconds)

    def _unknown(self, name: str, served: Iterable[str]) -> Stopped:
        similar = difflib.get_close_matches(name, [*self._declared, *served], 1, 0.5)
        fix = f"did you mean {similar[0]}?" if similar else "name it under [tools] in godel.toml"
        return Stopped(f"there is no tool {name[:80]!r}; {fix}")
