"""Each argument's occurrences in a route's examples."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from godel.parts.dataset import Rows
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.parsers.moments import from_iso
from godel.runtime.arguments.schemas.parameter import Parameter, words_in_name
from godel.runtime.arguments.words import key_of

MOST_MEMBERS = 12
_MOST_SEEN_ONCE = 0.1
"""The share of values that were seen once is the chance that the next one is new."""
_LONGEST_MEMBER, _MOST_WORDS_IN_A_MEMBER = 30, 3
_NAMES_OF_IDS = {"id", "ids", "uuid", "guid", "sha", "hash", "token", "key", "number", "cursor", "url", "uri", "path"}
_NAMES_OF_MESSAGES = {"message", "body", "text", "title", "comment", "content", "description", "subject", "query"}


class Sighting(NamedTuple):
    """Of one value, or one item of a list."""

    letters: str | None
    """None where it is implied."""
    value: JsonValue
    """None where the example gave only its place."""
    is_given: bool
    """As it is to be passed, in an `arguments` object."""

    @property
    def spelling(self) -> str | None:
        """What there is to read."""
        return self.value if isinstance(self.value, str) else self.letters if self.value is None else None

    @property
    def is_verbatim(self) -> bool:
        return self.letters is not None and (self.value is None or key_of(self.letters) == key_of(str(self.value)))


class Seen(NamedTuple):
    sightings: list[Sighting]
    shapes: Counter[str]
    """How many examples have it as a `list`, `twice` or `once`."""
    implied: list[JsonValue]
    """Whole values, lists included."""


def annotated_rows(rows: Rows) -> dict[int, dict[int, Annotation]]:
    """By column, then by row."""
    routes = defaultdict[int, dict[int, Annotation]](dict)
    for row, annotation in enumerate(rows.annotations):
        if annotation is not None:
            routes[int(rows.columns[row])][row] = annotation
    return routes


def seen_in(examples: Iterable[tuple[str, Annotation]]) -> dict[str, Seen]:
    seen = defaultdict[str, Seen](lambda: Seen([], Counter(), []))
    for text, annotation in examples:
        given = annotation.arguments or {}
        for name, count in Counter(mark.name for mark in annotation.marks).items():
            seen[name].shapes["list" if isinstance(given.get(name), list) else "twice" if count > 1 else "once"] += 1
        for name, start, end, value in annotation.marks:
            if value is None and not isinstance(given.get(name), list):
                value = given.get(name)
            seen[name].sightings.append(Sighting(text[start:end], value, name in given and value is not None))
        for name, value in annotation.implied.items():
            if value is not None:
                seen[name].shapes["list" if isinstance(value, list) else "once"] += 1
                seen[name].sightings.extend(Sighting(None, one, True) for one in items_of(value))
                seen[name].implied.append(value)
    return dict(seen)


def items_of(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else [value]


def as_key(value: JsonValue) -> str:
    return json.dumps(value, sort_keys=True)


def is_closed_set(name: str, values: Sequence[JsonValue]) -> bool:
    """Few short words that keep coming back. Never an id, a date or a message."""
    counts, items = Counter(map(as_key, values)), [one for value in values for one in items_of(value)]
    return (
        len(counts) <= MOST_MEMBERS
        and sum(count == 1 for count in counts.values()) <= _MOST_SEEN_ONCE * len(values)
        and words_in_name(name)[-1:] not in [[word] for word in _NAMES_OF_IDS | _NAMES_OF_MESSAGES]
        and all(isinstance(one, int | float) or _is_label(one) for one in items)
    )


def may_be_chosen(seen: Seen, parameter: Parameter) -> bool:
    """Whether its implied values are learned. Any other would be invented."""
    if not seen.implied or parameter.schema is False:
        return False
    if parameter.kind == "boolean" or parameter.is_closed:
        return len(set(map(as_key, seen.implied))) <= 4 * MOST_MEMBERS
    return parameter.kind == "number" and is_closed_set(parameter.name, seen.implied)


def _is_label(value: JsonValue) -> bool:
    if not isinstance(value, str) or len(value) > _LONGEST_MEMBER or from_iso(value):
        return False
    return len(value.split()) <= _MOST_WORDS_IN_A_MEMBER and sum(map(str.isdecimal, value)) < 3
