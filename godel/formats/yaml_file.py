"""YAML, built from the parser's events.

A loader would turn `yes` into true, keep only the last of two equal names, forget the lines, and follow
aliases without bound. No tag is followed, so nothing that a file names is ever imported or built.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from godel.errors import BadInput
from godel.formats.json_values import Bare, Fields, Item, Written, fields, items
from godel.formats.limits import ALIASES, NESTING, ROWS, VALUES
from godel.formats.rows import Place

# A blank stays a blank, so that a label that was left out is not taken for *none*.
_NULLS = ("~", "null", "Null", "NULL")
_SEPARATORS = (",", "[", "{", "- ", ": ", "? ")


def load_yaml(path: Path, content: str) -> list[Item]:
    ROWS.check(content.count("\n"), path)
    VALUES.check(sum(map(content.count, _SEPARATORS)), path)
    try:
        return _Builder(path, yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader))).documents()
    except yaml.MarkedYAMLError as error:
        place = Place(path, error.problem_mark.line + 1 if error.problem_mark else None)
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and may meet its own limit first.
            raise NESTING.refusal(place) from error
        raise BadInput(f"{place} is not YAML ({error.problem}); {_likely_fix(content, place)}") from error
    except yaml.YAMLError as error:
        raise BadInput(f"{path} is not YAML ({str(error).splitlines()[0]}); remove that character") from error


def _likely_fix(content: str, place: Place) -> str:
    """The parser does not name the characters that look like spaces, and may stop a line after one."""
    line = place.line or 1
    near = "\n".join(content.split("\n", line)[max(line - 2, 0) : line])
    for character, name in (("\t", "tabs"), ("\u00a0", "no-break spaces")):
        if character in near:
            return f"put plain spaces in place of the {name} there"
    return "check its indentation and quotes"


class _Builder:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._path, self._events = path, events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = self._aliased = 0

    def documents(self) -> list[Item]:
        values = [self._value(event, 1) for event in self._events if isinstance(event, yaml.NodeEvent)]
        return [Item(Place(self._path), value) for value in values if value not in (None, "")]

    def _value(self, event: Any, depth: int) -> Any:
        place, size_before = Place(self._path, event.start_mark.line + 1), self._size
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", place)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
            self._size += len(event.value)
        else:
            NESTING.check(depth, place)
            value = []
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                value.append(self._value(inner, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                value = _mapping(value[::2], value[1::2], place)
        self._size += 1
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _alias(self, name: str, place: Place) -> Any:
        if name not in self._anchors:
            raise BadInput(f"{place}: the alias *{name} has no finished anchor above it; put a text in quotes")
        value, size = self._anchors[name]
        self._size += size
        self._aliased += size
        ALIASES.check(self._aliased, place)
        return value


def _scalar(event: Any) -> Written | None:
    if not event.style and event.value in _NULLS and event.tag != "tag:yaml.org,2002:str":
        return None
    text = (Written if event.style or event.tag else Bare)(event.value)
    text.line = event.start_mark.line + (2 if event.style in ("|", ">") else 1)  # A block starts below its mark.
    return text


def _mapping(names: list[Any], values: list[Any], place: Place) -> Fields:
    found: Fields = {}
    for name, value in zip(names, values, strict=True):
        # Only a text can be a name. Home Assistant's unquoted `{{ templates }}` parse as objects with other names.
        name = name if isinstance(name, str) and name else f"({len(found)})"
        if name in found:
            where = place._replace(line=getattr(name, "line", place.line))
            raise BadInput(f"{where} repeats {name[:80]!r}, and one would be lost; merge them")
        found[name] = value
    for _, merged in items(found.pop("<<", None), place, "merge"):
        found |= {name: value for name, value in fields(merged, place, "<<").items() if name not in found}
    return found
