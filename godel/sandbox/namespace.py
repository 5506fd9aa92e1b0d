"""All that a program can name, and the guards that its code is compiled to call."""

import builtins
import operator
from collections.abc import Callable, Iterator
from typing import Any

from RestrictedPython.Guards import guarded_iter_unpack_sequence, guarded_unpack_sequence, safer_getattr_raise

from godel.sandbox import cues

_BUILTINS = """
    abs all any bin bool chr dict divmod enumerate filter float format hex int isinstance iter len list map max min
    next oct ord pow range repr reversed round sorted str sum tuple zip
    ArithmeticError AssertionError AttributeError Exception IndexError KeyError LookupError NotImplementedError
    OverflowError RuntimeError StopIteration TypeError ValueError ZeroDivisionError
""".split()  # noqa: SIM905


class ToolError(Exception):
    """A power failed. A program may catch this."""


class Set(set[Any]):
    """Has an order, which the second of two judged runs reverses. Two hash seeds often agree on a small set."""

    __slots__ = ()
    backwards = False

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=repr, reverse=self.backwards))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self else "set()"

    def pop(self) -> Any:
        for first in self:
            self.remove(first)
            return first
        raise KeyError("pop from an empty set")


def _giving_a_set(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *sets: result if (result := method(*sets)) is NotImplemented else Set(result)


for _name in ("copy", "union", "intersection", "difference", "symmetric_difference"):
    setattr(Set, _name, _giving_a_set(getattr(set, _name)))
for _name in ("or", "and", "sub", "xor", "ror", "rand", "rsub", "rxor"):
    setattr(Set, f"__{_name}__", _giving_a_set(getattr(set, f"__{_name}__")))

_PLAIN_DATA: tuple[type, ...] = (str, bytes, int, float, bool, list, tuple, dict, set, range)
_ATTRIBUTES = {kind: frozenset(dir(kind)) for kind in _PLAIN_DATA}
_ATTRIBUTES[Set] = _ATTRIBUTES[set]


def _attribute(owner: Any, name: str) -> Any:
    """The methods of plain data, and nothing else: frames, functions and exceptions are how escapes begin."""
    kind = owner if type(owner) is type else type(owner)
    if name in _ATTRIBUTES.get(kind, ()) or (name == "args" and isinstance(owner, Exception)):
        return safer_getattr_raise(owner, name)  # type: ignore[no-untyped-call]
    raise AttributeError(f"a program cannot use {name!r} of a {kind.__name__}")


def _writable(owner: Any) -> Any:
    if type(owner) not in (list, dict):
        raise TypeError(f"a program cannot change a {type(owner).__name__}")
    return owner


def standard_names() -> dict[str, Any]:
    return {
        **{name: getattr(builtins, name) for name in _BUILTINS},
        **{helper.__name__: helper for helper in (cues.words, cues.shapes, cues.negated, cues.matches, ToolError)},
        "set": Set,
        "_set_": Set,
        "_getattr_": _attribute,
        "_getitem_": operator.getitem,
        "_getiter_": iter,
        "_write_": _writable,
        "_apply_": operator.call,
        "_unpack_sequence_": guarded_unpack_sequence,
        "_iter_unpack_sequence_": guarded_iter_unpack_sequence,
    }
