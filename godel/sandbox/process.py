"""The parent's side of the sandbox. It trusts nothing that the child says."""

import inspect
import json
import os
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from pydantic import JsonValue, ValidationError

from godel.errors import BadInput
from godel.message import Message
from godel.sandbox.limits import MAX_MESSAGE_BYTES, MAX_SOURCE_CHARACTERS, Limits
from godel.sandbox.program import Program

Powers = Mapping[str, Callable[..., Any]]
Work = Callable[[], object] | None
"""Something for the parent to do while the child works."""

_ENTRY = ("-m", "godel.sandbox.child")
_SECONDS_TO_START = 60
_MOST_USES_OF_POWERS = 10_000


class PowerFailed(Exception):
    """Raised by a power. The program gets it as a `ToolError`."""


class Stopped(Exception):
    """The child is dead, or is to be. A power raises this to end the run."""


class Outcome(Message):
    value: JsonValue = None
    steps: int = 0
    printed: str = ""
    failure: str | None = None


class _Use(Message):
    name: str
    arguments: list[JsonValue]
    named: dict[str, JsonValue]
    place: str


class _Reply(Message):
    filtered: bool = False
    failure: str | None = None
    power: _Use | None = None
    outcomes: tuple[Outcome, ...] = ()


class Sandbox:
    """One child that holds one program. Whatever the program does becomes an `Outcome`, never an exception."""

    def __init__(self, program: Program, limits: Limits, *, second: bool = False) -> None:
        """A `second` child has another hash seed, and goes through sets backwards. The child starts meanwhile."""
        self._program, self._limits = program, limits
        self._loaded, self._busy_seconds, self._deadline = False, 0.0, time.monotonic() + _SECONDS_TO_START
        self._shared: Sequence[str] | None = None
        self._ended: str | None = None
        self._child = subprocess.Popen(
            [sys.executable, "-S", "-P", *_ENTRY],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"PYTHONHASHSEED": "2" if second else "1", "PYTHONPATH": _import_path()},
            cwd="/",
            start_new_session=True,  # No terminal, and no Ctrl-C that was meant for the parent.
        )
        self._owner = os.getpid()
        self._end_child = weakref.finalize(self, _end, self._child, self._owner)
        assert self._child.stdin and self._child.stdout
        self._to, self._from = self._child.stdin.fileno(), self._child.stdout.fileno()
        os.set_blocking(self._to, False)
        self._write({"limits": limits, "backwards": second})

    @property
    def is_fresh(self) -> bool:
        """False once it has ended, was forked, or has used half of its processor time."""
        return not self._ended and self._owner == os.getpid() and self._busy_seconds < self._limits.cpu_seconds / 2

    def load(self) -> str | None:
        """Why the source is no program, or why the child has ended."""
        if not self._loaded:
            self._loaded = True
            try:
                if len(self._program.source) > MAX_SOURCE_CHARACTERS:
                    raise Stopped(f"the source has over {MAX_SOURCE_CHARACTERS:,} characters")
                if not self._read().filtered and not self._program.is_trusted:
                    self._stop("it was not vouched for")
                    raise BadInput(
                        "this machine has no kernel filter (libseccomp on Linux), so only programs that godel built "
                        "itself may run; read this one, and submit it with --vouch"
                    )
                self._write({"source": self._program.source})
                self._read()
            except Stopped as stop:
                self._stop(str(stop))
        return self._ended

    def call(self, function: str, named: Mapping[str, Any], powers: Powers) -> Outcome:
        return self._order({"function": function, "named": named, "powers": list(powers)}, powers, 1)[0]

    def call_each(
        self, function: str, texts: Sequence[str], shared: Sequence[str], meanwhile: Work = None
    ) -> Sequence[Outcome]:
        """`function(text, shared)` for each text, with no powers. If the child dies, all have failed."""
        order = {"function": function, "each": texts} | ({} if shared is self._shared else {"shared": shared})
        self._shared = shared
        return self._order(order, {}, len(texts), meanwhile)

    def close(self) -> None:
        self._stop("it was closed")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _order(self, order: dict[str, Any], powers: Powers, count: int, meanwhile: Work = None) -> Sequence[Outcome]:
        if not self.load():
            start = time.monotonic()
            self._deadline = start + self._limits.wall_seconds
            try:
                self._write(order)
                if meanwhile:
                    meanwhile()
                    self._deadline = time.monotonic() + self._limits.wall_seconds
                for _ in range(_MOST_USES_OF_POWERS):
                    reply = self._read()
                    if reply.power is None and len(reply.outcomes) == count:
                        self._busy_seconds += time.monotonic() - start
                        return reply.outcomes
                    self._serve(reply.power, powers)
                raise Stopped(f"it used its powers over {_MOST_USES_OF_POWERS:,} times")
            except Stopped as stop:
                self._stop(str(stop))
            except BaseException:
                self.close()  # Its answer would be taken for that of the next order.
                raise
        return [Outcome(failure=self._ended)] * count

    def _serve(self, use: _Use | None, powers: Powers) -> None:
        if use is None or use.name not in powers:
            raise Stopped("it asked for a power that it was not granted")
        start = time.monotonic()
        try:
            inspect.signature(powers[use.name]).bind(*use.arguments, **use.named)
        except TypeError as error:
            raise Stopped(f"{use.place[:20]}{use.name}(): {error}") from None
        try:
            reply = {"value": powers[use.name](*use.arguments, **use.named)}
        except PowerFailed as error:
            reply = {"error": str(error)}
        except Stopped as stop:
            raise Stopped(f"{use.place[:20]}{stop}") from None
        self._deadline += time.monotonic() - start
        self._write(reply)

    def _write(self, message: dict[str, Any]) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        if len(data) > MAX_MESSAGE_BYTES:
            raise Stopped(f"it was given over {MAX_MESSAGE_BYTES:,} bytes at once")
        while data:
            try:
                data = data[os.write(self._to, data) :]
            except BlockingIOError:
                self._wait(self._to, select.POLLOUT)
            except BrokenPipeError:
                raise self._death() from None

    def _read(self) -> _Reply:
        line = bytearray()
        while not line.endswith(b"\n"):
            self._wait(self._from, select.POLLIN)
            if not (chunk := os.read(self._from, 2**16)):
                raise self._death()
            line += chunk
            if len(line) > MAX_MESSAGE_BYTES:
                raise Stopped(f"it sent over {MAX_MESSAGE_BYTES:,} bytes at once")
        try:
            reply = _Reply.model_validate_json(line)
        except ValidationError:
            raise Stopped("what it sent is not plain JSON") from None
        if reply.failure:
            raise Stopped(reply.failure)
        return reply

    def _wait(self, pipe: int, event: int) -> None:
        ready = select.poll()
        ready.register(pipe, event)
        left = self._deadline - time.monotonic()
        if left < 0 or not ready.poll(1000 * left):
            raise Stopped(f"it took over {self._limits.wall_seconds:g} s")

    def _death(self) -> Stopped:
        self._end_child()
        if self._child.returncode == -signal.SIGKILL:
            return Stopped(f"it used over {self._limits.cpu_seconds} s of processor time, or was killed")
        return Stopped(f"its process ended with status {self._child.returncode}")

    def _stop(self, cause: str) -> None:
        self._ended = self._ended or cause
        self._end_child()


def _end(child: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:  # After a fork, the child is another process's to end.
        with child:
            child.kill()


@cache
def _import_path() -> str:
    """The child skips `site`, which is slow and runs other packages' hooks."""
    folders = []
    for name in ("godel", "RestrictedPython", "pyseccomp"):
        if (spec := find_spec(name)) and spec.origin:
            folders.append(str(Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]))
    return os.pathsep.join(dict.fromkeys(folders))
