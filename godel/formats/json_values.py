"""The values of a JSON or YAML file, and where each one is. Numbers are strings, spelled as in the file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from godel.errors import BadInput
from godel.formats.limits import ROWS
from godel.formats.rows import Place

Fields = dict[str, Any]


class Unquoted(str):
    """A string that may stand for a number, true or false."""

    __slots__ = ()


class Written(str):
    """A string that knows the line on which it starts."""

    __slots__ = ("line",)
    line: int


class Bare(Written, Unquoted):
    __slots__ = ()


class Item(NamedTuple):
    place: Place
    value: Any


def place_of(value: object, otherwise: Place) -> Place:
    first = next(iter(value), None) if isinstance(value, dict) else value
    return Place(otherwise.file, first.line) if isinstance(first, Written) else otherwise


def items(value: object, place: Place, noun: str) -> Iterator[Item]:
    """The members of a list. Null or a blank is an empty list, and any other value a list of one."""
    members = value if isinstance(value, list) else [] if value in (None, "") else [value]
    ROWS.check(len(members), place)
    for number, member in enumerate(members, 1):
        yield Item(place_of(member, place.within(f"{noun} {number}")), member)


def objects(value: object, place: Place, noun: str) -> list[Item]:
    """The members of a list of objects."""
    return [Item(at, fields(member, at, f"the {noun}")) for at, member in items(value, place, noun)]


def strings(value: object, place: Place, noun: str) -> list[Item]:
    return [Item(at, string(member, at, f"the {noun}")) for at, member in items(value, place, noun)]


def fields(value: object, place: Place, what: str) -> Fields:
    if isinstance(value, dict):
        return value
    if value in (None, ""):
        return {}
    raise BadInput(f"{place_of(value, place)}: {what} is {_kind(value)}; give names with their values")


def string(value: object, place: Place, what: str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, str):
        return value or ""
    raise BadInput(f"{place_of(value, place)}: {what} is {_kind(value)}; give one string, in quotes")


def is_true(value: object, default: bool = False) -> bool:
    return default if value in (None, "") else str(value).lower() in ("true", "yes", "on")


def has(value: object, *names: str) -> bool:
    """Whether it is an object with any of these names."""
    return isinstance(value, dict) and any(name in value for name in names)


def _kind(value: object) -> str:
    return "a list" if isinstance(value, list) else "an object" if isinstance(value, dict) else "a single value"
