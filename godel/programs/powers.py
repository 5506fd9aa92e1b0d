"""What a skill or an application can do beyond computing. Every use is checked here, in the parent."""

import json
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, MutableMapping

from pydantic import JsonValue

from godel.sandbox.process import PowerFailed, Stopped
from godel.sandbox.program import Program
from godel.store.tables.episodes import Call, canonical
from godel.texts import fingerprint
from godel.tools.toolbox import Toolbox

MAX_STORE_BYTES = 10 * 10**6


class Powers:
    """Those of an adopted program."""

    def __init__(
        self,
        program: Program,
        tools: Toolbox,
        store: MutableMapping[str, str] | None = None,
        cancelled: threading.Event | None = None,
    ) -> None:
        """`store` holds JSON by name. Without one, what is written is thrown away."""
        self._grants, self._tools, self._store = program.grants, tools, {} if store is None else store
        self._cancelled, self._deadline = cancelled, time.monotonic() + tools.run_seconds
        self._stored_bytes = sum(len(name) + len(value) for name, value in self._store.items())

    def by_name(self) -> dict[str, Callable[..., JsonValue]]:
        return {"call": self.call, "read": self.read, "write": self.write, "now": self.now}

    def call(self, tool: JsonValue, /, **arguments: JsonValue) -> JsonValue:
        name = _name(tool)
        if name not in self._grants and not self._tools.is_read_only(name):
            raise Stopped(f"{name} is not read-only, and was not granted; `godel approve ID --allow TOOL` grants one")
        if self._cancelled and self._cancelled.is_set():
            raise Stopped("it was cancelled")
        return self._call(name, arguments)

    def read(self, name: JsonValue) -> JsonValue:
        value: JsonValue = json.loads(self._store.get(_name(name), "null"))
        return value

    def write(self, name: JsonValue, value: JsonValue) -> None:
        key, text = _name(name), json.dumps(value)
        self._stored_bytes += len(text) - len(self._store[key]) if key in self._store else len(key) + len(text)
        if self._stored_bytes > MAX_STORE_BYTES:
            raise Stopped(f"its store would hold over {MAX_STORE_BYTES:,} bytes")
        self._store[key] = text

    def now(self) -> float:
        return time.time()

    def _call(self, name: str, arguments: dict[str, JsonValue]) -> JsonValue:
        """Between calls, the sandbox's own limits keep a run short."""
        if (left := self._deadline - time.monotonic()) <= 0:
            raise self._tools.overrun()
        return self._tools.call(name, arguments, left)


class TrialPowers(Powers):
    """Those of a program that is being judged. A tool that is not read-only is never called, even if granted."""

    def __init__(
        self,
        program: Program,
        tools: Toolbox,
        clock: float,
        stand_in: Callable[[str], JsonValue],
        recorded: Iterable[Call] = (),
    ) -> None:
        super().__init__(program, tools)
        self._clock, self._stand_in = clock, stand_in
        self._recorded: dict[str, deque[JsonValue]] = defaultdict(deque)
        for call in recorded:
            self._recorded[call.key].append(call.result)
        self.calls: list[str] = []
        self.touched: list[str] = []
        self.denied: dict[str, None] = {}
        self.called: list[str] = []

    def call(self, tool: JsonValue, /, **arguments: JsonValue) -> JsonValue:
        name, key = _name(tool), canonical([tool, arguments])
        self.calls.append(fingerprint(key))
        self._touch("call", key)
        read_only = self._tools.is_read_only(name)
        self.called.append(name)
        if not read_only and name not in self._grants:
            self.denied[name] = None  # The run goes on, to learn all that it needs.
        if self._recorded.get(key):
            return self._recorded[key].popleft()
        if self._recorded:
            raise PowerFailed(f"its episode holds no such call of {name}")
        return self._call(name, arguments) if read_only else self._stand_in(name)

    def read(self, name: JsonValue) -> JsonValue:
        self._touch("read", name)
        return super().read(name)

    def write(self, name: JsonValue, value: JsonValue) -> None:
        self._touch("write", name, value)
        super().write(name, value)

    def now(self) -> float:
        return self._clock

    def _touch(self, *use: JsonValue) -> None:
        self.touched.append(fingerprint(canonical(use)))


def _name(name: JsonValue) -> str:
    if not isinstance(name, str):
        raise Stopped(f"a name must be a string, not {type(name).__name__}")
    return name
