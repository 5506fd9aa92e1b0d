"""One argument of a route: what its schema and its examples say of it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import JsonValue

from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.parsers.durations import SECONDS_OF
from godel.runtime.arguments.parsers.moments import Habits
from godel.runtime.arguments.schemas.validation import type_of, types_of

Kind = Literal["text", "number", "boolean", "duration", "date", "time", "date-time", "moment", "choice", "nested"]
MOMENTS = ("date", "time", "date-time", "moment")

_FORMATS: dict[object, Kind] = {"date": "date", "time": "time", "date-time": "date-time", "duration": "duration"}
_DESCRIBED: dict[Kind, re.Pattern[str]] = {
    "duration": re.compile(r"ISO[ -]?8601 duration", re.IGNORECASE),
    "moment": re.compile(r"ISO[ -]?8601|RFC ?3339|YYYY-MM-DDT", re.IGNORECASE),
    "date": re.compile(r"\bYYYY-MM-DD\b(?! *[:.]\.)", re.IGNORECASE),
}
_UNITS = {
    **dict(zip(("weeks", "days", "hours", "minutes", "seconds"), SECONDS_OF.values(), strict=True)),
    **{"mins": 60, "secs": 1, "sec": 1, "milliseconds": 0.001, "ms": 0.001},
}
_UNIT_DESCRIBED = re.compile(rf"(?:\bin |\(|\bnumber of |^)({'|'.join(_UNITS)})\b")
_WORD_IN_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


class Parameter:
    def __init__(self, name: str, schema: Schema | bool, learned: Mapping[str, Any]) -> None:
        """`schema` is written out."""
        self.name, self.schema, self.is_seen = name, schema, bool(learned)
        forms = list(_forms(schema))
        lists = [form for form in forms if "array" in types_of(form)]
        single = [form for form in forms if types_of(form) != {"array"}]
        self.may_be_list, self.is_list = bool(lists), bool(lists) and not single
        forms = single + [form for one in lists for form in _forms(one.get("items", True))]
        forms = [form for form in forms if types_of(form) - {"array", "null"} or not types_of(form)]
        members: list[JsonValue] = [member for form in forms for member in _members(form) if member is not None]
        self.types = {one for form in forms for one in types_of(form)} - {"array", "null"} or set(map(type_of, members))
        self.is_closed = bool(members) and all(map(_members, forms))
        self.members = members
        self.spellings = _spellings(members, learned.get("synonyms", ()), self.is_closed)
        """Of the members, and those that the examples gave another value."""

        described = " ".join(
            str(form.get("description", "")) for form in (*lists, *forms, schema) if isinstance(form, Mapping)
        )
        self.keeps_words = any("x-reads" in form for form in forms)
        """Where they name no date, time or duration."""
        self.kind = self._kind(forms, described, learned)
        self.looks_like: Kind = learned.get("looks_like", self.kind)
        """Most of its values do, though it takes any text."""
        self.most_words: int | None = learned.get("most_words")
        """In one of its examples."""
        self.never: list[str] = learned.get("never", [])
        """The `Trait`s that none of its values has."""
        self.shared_places, self.usual_values = (set(learned.get(key, ())) for key in ("shared_places", "usual_values"))
        """As numbers: where its examples often have other words too, and then the values that they have."""
        self.is_implied: bool = learned.get("is_implied", False)
        """Its examples mostly imply it, with no place in the text."""
        self.unit: float | None = unit_in(name, described) or learned.get("unit")
        """The seconds in one of it, for a number that is a length of time."""
        habits = Habits(**learned.get("habits", {}))
        self.habits = habits._replace(past=habits.past or looks_back(name), is_time=self.kind == "time")

    def may_be(self, known: KnownValue | None) -> bool:
        return known is None or not self.is_closed or known.value in self.members

    def _kind(self, forms: list[Schema], described: str, learned: Mapping[str, Any]) -> Kind:
        if self.types & {"integer", "number"}:
            return "number"
        if self.types == {"boolean"}:
            return "boolean"
        if self.is_closed:
            return "choice"
        if self.types and "string" not in self.types:
            return "nested"
        named = {_FORMATS.get(one, "moment" if one == "moment" else None) for form in forms for one in _named(form)}
        if kinds := named - {None}:
            return (kinds.pop() or "moment") if len(kinds) == 1 else "moment"
        kind: Kind = next((kind for kind, words in _DESCRIBED.items() if words.search(described)), "text")
        return learned.get("given_as", "text") if kind == "text" else kind


def words_in_name(name: str) -> list[str]:
    return [word.lower() for word in _WORD_IN_NAME.findall(name)]


def unit_in(name: str, description: str = "") -> float | None:
    units = {word for word in words_in_name(name) if word in _UNITS} or {*_UNIT_DESCRIBED.findall(description.lower())}
    return _UNITS[units.pop()] if len(units) == 1 else None


def looks_back(name: str) -> bool:
    return not {"since", "birth", "birthdate", "born", "dob", "created", "updated"}.isdisjoint(words_in_name(name))


def _named(form: Schema) -> list[str]:
    return [form[key] for key in ("format", "x-reads") if isinstance(form.get(key), str)]


def _forms(schema: object) -> Iterator[Schema]:
    """The shapes that a value may have, leaving null aside."""
    if not isinstance(schema, Mapping):
        yield from [{}] * (schema is not False)
        return
    own = {key: one for key, one in schema.items() if key not in ("anyOf", "oneOf", "allOf")}
    for part in schema.get("allOf", ()):
        own = {**next(_forms(part), {}), **own}
    branches = [own | dict(form) for one in schema.get("anyOf") or schema.get("oneOf") or () for form in _forms(one)]
    for form in branches or [own]:
        if types := types_of(form) - {"null"}:
            yield form | {"type": sorted(types)}
        elif "type" not in form:
            yield form


def _members(form: Schema) -> list[JsonValue]:
    return [form["const"]] if "const" in form else form.get("enum", [])


def _spellings(members: list[JsonValue], synonyms: Any, closed: bool) -> ValueList | None:
    values = [KnownValue(member) for member in members if isinstance(member, str)]
    values += [KnownValue(value, tuple(spellings)) for value, spellings in synonyms]
    return ValueList(tuple(values), closed) if values else None
