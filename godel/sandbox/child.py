"""The process in which a program runs. It reads orders on standard input and answers on standard output."""

import json
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from types import CodeType, FrameType, FunctionType
from typing import Any, NoReturn

from godel.sandbox.limits import MAX_MESSAGE_BYTES, Limits
from godel.sandbox.namespace import Set, ToolError, standard_names
from godel.sandbox.policy import FILENAME, Rejected, compile_program
from godel.sandbox.wall import confine

_LONGEST_FAILURE = 300
_as_json = json.JSONEncoder(allow_nan=False).encode


class _OverLimit(BaseException):
    pass


def _send(message: dict[str, Any]) -> None:
    line = _as_json(message).encode() + b"\n"
    if len(line) > MAX_MESSAGE_BYTES:
        raise ValueError(f"it has over {MAX_MESSAGE_BYTES:,} bytes")
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


def _receive() -> Any:
    line = sys.stdin.buffer.readline()
    if not line:
        os._exit(0)
    return json.loads(line)


def _place(frames: Iterable[tuple[FrameType, int]]) -> str:
    """`frames` begins with the innermost."""
    return next((f"line {line}: " for frame, line in frames if frame.f_code.co_filename == FILENAME), "")


def _here() -> str:
    return _place(traceback.walk_stack(sys._getframe()))


def _power(name: str) -> Callable[..., Any]:
    def use(*arguments: Any, **named: Any) -> Any:
        _send({"power": {"name": name, "arguments": arguments, "named": named, "place": _here()}})
        reply = _receive()
        if "error" in reply:
            raise ToolError(reply["error"])
        return reply["value"]

    return use


class _Program:
    _failure: str | None

    def __init__(self, code: CodeType, limits: Limits) -> None:
        self._code, self._limits = code, limits
        self._names = standard_names() | {"_step_": self._step, "_caught_": self._caught, "_print_": lambda _: self}
        self._begin()

    def out_of_time(self) -> NoReturn:
        self._stop(f"it used over {self._limits.cpu_seconds} s of processor time")

    def call(self, function: str, arguments: Iterable[Any], named: dict[str, Any], powers: Iterable[str]) -> Any:
        """The source is run anew for each call, so that nothing lasts from one to the next."""
        self._begin()
        scope = {"__builtins__": self._names, **{name: _power(name) for name in powers}}
        try:
            exec(self._code, scope)
            found = scope.get(function)
            if not isinstance(found, FunctionType) or found.__code__.co_filename != FILENAME:
                raise NameError(f"the program defines no function {function}")
            value = found(*arguments, **named)
        except BaseException as error:
            value, frames = None, list(traceback.walk_tb(error.__traceback__))
            self._failure = self._failure or _place(reversed(frames)) + self._describe(error)
        failure = self._failure and self._failure[:_LONGEST_FAILURE].encode(errors="replace").decode()
        return {"value": value, "steps": self._steps, "printed": "".join(self._printed), "failure": failure}

    def _begin(self) -> None:
        self._steps, self._allowed, self._room = 0, self._limits.steps, self._limits.printed_characters
        self._printed: list[str] = []
        self._failure = None

    def _step(self) -> bool:
        if self._steps >= self._allowed:
            self._stop(f"it took over {self._limits.steps:,} steps")
        self._steps += 1
        return True

    def _stop(self, cause: str) -> NoReturn:
        """Every later step raises too, so no `except` or `finally` can go on."""
        self._failure, self._allowed = self._failure or _here() + cause, 0
        raise _OverLimit

    def _caught(self) -> None:
        error = sys.exception()
        if isinstance(error, MemoryError | RecursionError):
            self._stop(self._describe(error))

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return f"it needed over {self._limits.memory_bytes // 2**20} MB of memory"
        try:
            return f"{type(error).__name__}: {error}"
        except Exception:  # Its arguments may be too large or too deep to print.
            return type(error).__name__

    def _call_print(self, *values: Any, sep: str = " ", end: str = "\n", flush: bool = False) -> None:
        """RestrictedPython compiles `print` to this name."""
        text = sep.join(map(str, values)) + end
        self._room -= len(text)
        if self._room < 0:
            self._stop(f"it printed over {self._limits.printed_characters:,} characters")
        self._printed.append(text)


def serve(compiler: Callable[[str], CodeType] = compile_program) -> NoReturn:
    os.environ.clear()
    setup = _receive()
    program: _Program | None = None
    limits, Set.backwards = Limits(*setup["limits"]), setup["backwards"]
    signal.signal(signal.SIGXCPU, lambda *_: program.out_of_time() if program else os._exit(1))
    _send({"filtered": confine(limits)})
    try:
        program = _Program(compiler(_receive()["source"]), limits)
    except Rejected as rejection:
        _send({"failure": str(rejection)[:_LONGEST_FAILURE]})
        os._exit(0)
    _send({})
    shared: tuple[str, ...] = ()
    while True:
        order = _receive()
        if "each" in order:
            shared = tuple(order.get("shared", shared))
            outcomes = [_as_vote(program.call(order["function"], (one, shared), {}, ())) for one in order["each"]]
        else:
            outcomes = [program.call(order["function"], (), order["named"], order["powers"])]
        try:
            _send({"outcomes": outcomes})
        except (TypeError, ValueError, RecursionError, MemoryError) as error:
            _send({"failure": f"what it returned cannot be sent as JSON: {error}"[:_LONGEST_FAILURE]})


def _as_vote(outcome: dict[str, Any]) -> dict[str, Any]:
    """A value that is no name fails its own call, and not the batch."""
    value = outcome["value"]
    if value is None or (type(value) is str and len(value) <= 1000 and value.isprintable()):
        return outcome
    return outcome | {"value": None, "failure": f"it returned a {type(value).__name__}, not a route's name or None"}


if __name__ == "__main__":
    serve()
