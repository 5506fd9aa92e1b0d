"""What an example says of its arguments."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import JsonValue

from godel.texts import around

Schema = Mapping[str, Any]
"""A JSON Schema of an object: a route's arguments."""

Arguments = Mapping[str, JsonValue]


class Mark(NamedTuple):
    """Where an argument stands in a text, in characters."""

    name: str
    start: int
    end: int
    value: JsonValue = None
    """What those letters mean, where that is known."""


class Annotation(NamedTuple):
    """An example without one says nothing of its arguments. An empty one says that it has none."""

    marks: tuple[Mark, ...] = ()
    """In order, and none overlaps another."""
    arguments: Arguments | None = None
    """All of them, where they were given as an object."""
    asked: tuple[str, ...] = ()
    """The arguments that its writer had just been asked for."""

    @property
    def implied(self) -> Arguments:
        """Those that stand nowhere in the text."""
        marked = {mark.name for mark in self.marks}
        return {name: value for name, value in (self.arguments or {}).items() if name not in marked}


def entity_of(name: str) -> str:
    """The argument `city.from` is a city in a role."""
    return name.partition(".")[0]


def mark_at(marks: Iterable[Mark], start: int, end: int) -> Mark | None:
    """The first that has any of these characters."""
    return next((mark for mark in marks if mark.start < end and start < mark.end), None)


def text_outside(text: str, marks: Iterable[Mark]) -> str:
    """With a space for each mark."""
    return " ".join(text[start:end] for start, end in around(text, (mark[1:3] for mark in marks)))
