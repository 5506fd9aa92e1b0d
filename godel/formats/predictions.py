"""A model's answers beside the right ones, from a file or from Python."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import JsonValue

from godel.errors import BadInput
from godel.formats import read_examples
from godel.formats.arguments.columns import annotation_in
from godel.formats.columns import Columns, truth
from godel.formats.json_values import Item
from godel.formats.limits import ROWS
from godel.formats.records import read_records
from godel.formats.rows import LeftOut, Place, Reading, Row
from godel.runtime.arguments.marks import Annotation
from godel.store.tables.state import NONE_LABEL
from godel.texts import check_text, tidy

Source = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
_Answer = Callable[[str | None, str], str | None]

# One empty cell turns a data frame's whole numbers into these. 1.000 is left alone, as it may be a thousand.
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
_WITH_EXPONENT = re.compile(r"-?\d(\.\d{1,30})?[eE]\+\d\d")  # As numpy.savetxt writes every number.
_MISSING_VALUES = ("nan", "<NA>", "NaT")
_GIVEN, _PREDICTED = ("arguments", "entities"), ("predicted_arguments", "predicted_entities")


class Prediction(NamedTuple):
    place: Place
    label: str | None
    """None means that no route fits."""
    prediction: str | None
    """None means that the model abstained."""
    id: str | None
    text: str | None
    family: str | None
    pinned: bool
    is_right: bool
    expected: JsonValue = None
    found: JsonValue = None
    """Its arguments and those that the model gave, where whole calls are compared."""


class Predictions(NamedTuple):
    rows: list[Prediction]
    left_out: list[LeftOut]
    has_none_label: bool
    lacks_arguments: bool
    """The rows have arguments, and the predictions have no column for them."""


@dataclass(frozen=True)
class PredictionColumns(Columns):
    prediction: str | None = None

    usual_names = {role: Columns.usual_names[role] for role in ("text", "label", "family")} | {
        role: (role,) for role in ("prediction", "id", "pinned", *_GIVEN, *_PREDICTED)
    }
    wanted = "a label and a prediction"

    def needed(self) -> list[str]:
        return ["label", "prediction", *(role for role in ("text", "family") if getattr(self, role))]

    def add(self, reading: Reading, place: Place, record: Mapping[str, str | None]) -> None:
        reading.add(Row(place, "", None, record=record), len(record.get("text") or ""))


def read_predictions(
    source: Source, side: str, columns: PredictionColumns, none_label: str | None, encoding: str
) -> Predictions:
    """`side` names the source in messages, if it is not a file."""
    if isinstance(source, str | os.PathLike):
        side, reading = str(source), read_examples([Path(source)], columns, encoding=encoding)
    else:
        reading = read_records(list(_items(source, side)), columns)
    none_label = none_label and _canonical(none_label, "--none-label")
    answer = cache(partial(_answer, {None, NONE_LABEL, none_label}))  # A few labels fill all the rows.
    records = [(row.place, row.record) for row in reading.rows if row.record]
    rows, columns_there = [_prediction(*one, answer) for one in records], set[str]().union(*(one for _, one in records))
    if roles := [role for role, own in zip(_GIVEN, _PREDICTED, strict=True) if own in columns_there]:
        if columns_there.isdisjoint(roles):
            raise BadInput(f"{side} has predicted_{roles[0]}, and no {roles[0]} to hold them to; add that column")
        rows = [_as_a_call(row, record, roles) for row, (_, record) in zip(rows, records, strict=True)]
    if not rows:
        raise BadInput(f"{side} holds no predictions; give each row {columns.wanted}")
    if any(row.id for row in rows):
        _check_ids(rows)
    written = {row.record[role] for row in reading.rows if row.record for role in ("label", "prediction")}
    has_none_label = any(_answer(set(), one, "") == none_label for one in written)
    return Predictions(rows, reading.left_out, has_none_label, not roles and not columns_there.isdisjoint(_GIVEN))


def _items(source: object, side: str) -> Iterator[Item]:
    fix = "give a path, or mappings such as frame.to_dict('records')"
    if not isinstance(source, Iterable):
        raise BadInput(f"{side} is a {type(source).__name__}; {fix}")
    file = Path(side)
    for number, record in enumerate(source, 1):
        ROWS.check(number, side)
        place = Place(file, part=f"row {number}")
        if not isinstance(record, Mapping):
            raise BadInput(f"{place} is a {type(record).__name__}; {fix}")
        yield Item(place, {str(name): _as_in_a_file(value) for name, value in record.items()})


def _as_in_a_file(value: Any) -> object:
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's and torch's scalars too.
    if value is None or isinstance(value, str | dict):
        return value
    if isinstance(value, list | tuple | set):
        return list(value)
    return "" if str(value) in _MISSING_VALUES else str(value)


def _prediction(place: Place, record: Mapping[str, str | None], answer: _Answer) -> Prediction:
    id, text, family = map(record.get, ("id", "text", "family"))
    try:
        label, prediction = answer(record["label"], "the label"), answer(record["prediction"], "the prediction")
        id, family = id and _canonical(id, "the id"), family and _canonical(family, "the family")
        check_text(text or "")
        pinned = record.get("pinned")
        pinned = pinned and _canonical(pinned, "pinned")
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None
    if label == "":
        raise BadInput(f"{place} has no label; give it one, or pass --none-label '' if a blank means no route fits")
    is_pinned = bool(pinned and truth({"pinned": pinned}, "pinned", place))
    prediction, text = prediction or None, tidy(text or "") or None
    return Prediction(place, label, prediction, id or None, text, family or None, is_pinned, prediction == label)


def _as_a_call(row: Prediction, record: Mapping[str, str | None], roles: Sequence[str]) -> Prediction:
    """It is right only if its arguments are: by their values where the row gives those, else by their places."""
    for role in roles:
        try:
            said, found = (
                annotation_in({"text": record.get("text"), role: record.get(column)})
                for column in (role, f"predicted_{role}")
            )
        except BadInput as error:
            raise BadInput(f"{row.place}: {error}") from None
        if said is not None and row.label is not None:
            expected, given = (_compared(one or Annotation(), role) for one in (said, found))
            return row._replace(is_right=row.is_right and expected == given, expected=expected, found=given)
    return row


def _compared(annotation: Annotation, role: str) -> JsonValue:
    if role == "arguments":
        return dict(annotation.arguments or {})
    places = sorted({(mark.start, mark.end, mark.name) for mark in annotation.marks})
    return [{"entity": name, "start": start, "end": end} for start, end, name in places]


def _answer(nothing: set[str | None], value: str | None, what: str) -> str | None:
    name = value and _canonical(value, what)
    return None if name in nothing else name


def _canonical(value: str, what: str) -> str:
    """One spelling for what programs write differently: 1 and 1.0, true and TRUE."""
    check_text(value, what)
    if value.isdecimal():
        return value
    value = tidy(value)
    if whole := _WHOLE_NUMBER.fullmatch(value):
        return whole[1]
    if _WITH_EXPONENT.fullmatch(value) and (number := Decimal(value)) == int(number):
        return str(int(number))
    return value.lower() if value.lower() in ("true", "false") else value


def _check_ids(rows: list[Prediction]) -> None:
    places: dict[str, Place] = {}
    for row in rows:
        if row.id is None:
            raise BadInput(f"{row.place} has no id, and other rows have one; give every row an id, or none")
        if row.id in places:
            raise BadInput(f"{places[row.id]} and {row.place} have the same id {row.id[:80]!r}; give each its own")
        places[row.id] = row.place
