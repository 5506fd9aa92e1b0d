"""Which column holds what, and how one record becomes a row."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from godel.errors import BadInput
from godel.formats.arguments.annotations import Unusable, in_tidy_text
from godel.formats.arguments.columns import ROLES, annotation_in
from godel.formats.arguments.schemas import add_schema
from godel.formats.arguments.value_lists import from_object
from godel.formats.json_file import json_in
from godel.formats.rows import NotExamples, Place, Reading, Row
from godel.runtime.arguments.marks import Annotation
from godel.store.tables.examples import Origin
from godel.texts import check_text, tidy

Meaning = TypeVar("Meaning")

# What `export` adds. The prefix is there because people's own tables have columns such as `origin`.
ORIGIN, EXACT, APART = "godel_origin", "godel_exact", "godel_apart"
SCHEMA, VALUES = "godel_schema", "godel_values"
JSON_ROLES = frozenset((*ROLES, SCHEMA, VALUES, "predicted_entities", "predicted_arguments"))
PIN = "pin"
_ORIGINS = {origin.value: origin for origin in Origin if origin != Origin.SKILL} | {PIN: None, "": Origin.FILE}
IS_GOAL = {"goal": True, "answer": False, "": None}

_USUAL_NAMES = {
    "text": ("text", "sentence", "utterance", "query"),
    "label": ("label", "intent", "route", "category"),
    "family": ("family",),
    "description": ("description",),
    "read_only": ("read_only",),
} | {role: (role,) for role in (*ROLES, ORIGIN, EXACT, APART, SCHEMA, VALUES)}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": None}


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", tidy(name).casefold())


@dataclass(frozen=True)
class Columns:
    """Names that the user gave in place of the usual ones."""

    text: str | None = None
    label: str | None = None
    family: str | None = None
    unlabelled: bool = False
    """Read only the text."""

    # Files of predictions have other columns, and override these two, `needed` and `add`.
    usual_names: ClassVar[dict[str, tuple[str, ...]]] = _USUAL_NAMES
    wanted: ClassVar[str] = "a text and a label"

    def needed(self) -> list[str]:
        return ["text"] if self.unlabelled else ["text", "label"] + (["family"] if self.family else [])

    def add(self, reading: Reading, place: Place, record: Mapping[str, str | None]) -> None:
        add_record(reading, place, record)

    def missing(self, header: Sequence[str]) -> list[str]:
        return [role for role in self.needed() if not self._matches(role, header)]

    def positions(self, header: Sequence[str], place: Place) -> dict[str, int]:
        for role in self.missing(header):
            raise NotExamples(
                f"{place} has no {role} column: expected {' or '.join(self._names(role))}, "
                f"found {', '.join(header)[:200]!r}; name it with --{role}-column"
            )
        positions = {}
        for role in ["text"] if self.unlabelled else self.usual_names:
            matches = self._matches(role, header)
            if len(matches) > 1:
                names = " and ".join(repr(header[match]) for match in matches)
                raise BadInput(f"{place}: {names} could each be the {role}; {self._way_to_choose(role)}")
            if matches:
                positions[role] = matches[0]
        return positions

    def _names(self, role: str) -> Sequence[str]:
        given = getattr(self, role, None)
        # A column that the user named for one role cannot fill another.
        taken = {_plain(name) for other in self.usual_names if (name := getattr(self, other, None))}
        return [_plain(given)] if given else [name for name in self.usual_names[role] if name not in taken]

    def _matches(self, role: str, header: Sequence[str]) -> list[int]:
        names = self._names(role)
        return [position for position, name in enumerate(header) if _plain(name) in names]

    def _way_to_choose(self, role: str) -> str:
        return f"rename one, or choose with --{role}-column" if hasattr(self, role) else "rename one"


def add_record(
    reading: Reading,
    place: Place,
    record: Mapping[str, str | None],
    annotate: Callable[[], Annotation | None] | None = None,
) -> None:
    """`record` holds a value by role. A label of None means *none*; an empty one was left blank.

    `annotate` takes the place of its `entities` and `arguments`, and its marks count in the record's text. A row whose
    arguments are at fault is kept without them.
    """
    _check_record(record, place)
    has_json = not JSON_ROLES.isdisjoint(record)
    if has_json:
        _add_declarations(reading, place, record)
    text, label, family, description = (
        tidy(record.get(role) or "") for role in ("text", "label", "family", "description")
    )
    if not text:
        reading.leave_out(place, "it has no text")
    elif not label and record.get("label") is not None:
        reading.leave_out(place, "it has no label")
    else:
        read_only, apart = truth(record, "read_only", place), bool(truth(record, APART, place))
        marks = _meaning(record, ORIGIN, place, _ORIGINS), _meaning(record, EXACT, place, IS_GOAL)
        row = Row(place, text, label or None, family or None, description or None, read_only, *marks, apart=apart)
        if annotate or has_json:
            try:
                if (annotation := annotate() if annotate else annotation_in(record)) is not None:
                    row = row._replace(annotation=in_tidy_text(annotation, record["text"] or "", text))
            except Unusable as error:
                reading.leave_out_arguments(place, str(error))
        reading.add(row, len(text) + len(label) + len(family) + len(description))


def add_list(reading: Reading, place: Place, values: str) -> None:
    """From the JSON text that `export` writes."""
    try:
        reading.add_values(*from_object(json_in(values, VALUES)))
    except Unusable as error:
        reading.leave_out_arguments(place, str(error))


def _add_declarations(reading: Reading, place: Place, record: Mapping[str, str | None]) -> None:
    if (schema := record.get(SCHEMA)) and schema.strip() and (label := tidy(record.get("label") or "")):
        add_schema(reading, place, label, schema)
    if (values := record.get(VALUES)) and values.strip():
        add_list(reading, place, values)


def _check_record(record: Mapping[str, str | None], place: Place) -> None:
    try:
        for role, value in record.items():
            if value and role not in JSON_ROLES:
                check_text(value, f"the {role}")
    except BadInput as error:  # Spelling out the place for every value would take a tenth of the reading.
        raise BadInput(f"{place}: {error}") from None


def truth(record: Mapping[str, str | None], role: str, place: Place) -> bool | None:
    return _meaning(record, role, place, _TRUTH)


def _meaning(record: Mapping[str, str | None], role: str, place: Place, words: Mapping[str, Meaning]) -> Meaning:
    if role not in record:
        return words[""]
    word = (record[role] or "").strip()
    if word.casefold() not in words:
        choices = "true or false" if words is _TRUTH else " or ".join(filter(None, words))
        raise BadInput(f"{place}: {role} is {word[:80]!r}; write {choices}")
    return words[word.casefold()]
