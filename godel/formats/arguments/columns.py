"""The `entities`, `arguments` and `asked` of a record. Each is JSON text, as a cell holds it."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from godel.formats.arguments.annotations import Unusable
from godel.formats.arguments.foreign_offsets import in_characters
from godel.formats.json_file import json_in
from godel.formats.json_values import Fields
from godel.formats.limits import CELL
from godel.formats.rasa.entity_marks import name_of
from godel.runtime.arguments.marks import Annotation, Arguments, Mark
from godel.texts import tidy

ROLES = ("entities", "arguments", "asked")
_AN_ENTITY = '{"entity": "city", "start": 7, "end": 11}'


def annotation_in(record: Mapping[str, str | None], marks: Sequence[Mark] | None = None) -> Annotation | None:
    """`marks` are given where they stand in the text itself."""
    entities, arguments = _cell(record, "entities"), _cell(record, "arguments")
    if entities is not None and marks is None:
        marks = _marks(entities, record["text"] or "")
    if arguments is not None:
        arguments = as_arguments(arguments)
        if name := next((mark.name for mark in marks or () if mark.name not in arguments), None):
            raise Unusable(f"{name[:80]} is among its entities, but not its `arguments`; give all of them there")
    return None if marks is None and arguments is None else Annotation(tuple(marks or ()), arguments, _asked(record))


def as_arguments(given: object) -> Arguments:
    """Models write null for an argument that they leave out."""
    if not isinstance(given, dict):
        raise Unusable('its arguments are no object; write them as {"city": "Oslo"}')
    return {name: value for name, value in given.items() if value is not None}


def as_columns(annotation: Annotation | None, text: str) -> Fields:
    """What `annotation_in` takes back."""
    if annotation is None:
        return dict.fromkeys(ROLES)
    marks, arguments, asked = annotation
    entities = [
        {"entity": name, "start": start, "end": end, "text": text[start:end]}
        | ({} if value is None else {"value": value})
        for name, start, end, value in marks
    ]
    return {
        "entities": entities if marks or arguments is None else None,
        "arguments": None if arguments is None else dict(arguments),
        "asked": list(asked) or None,
    }


def _cell(record: Mapping[str, str | None], role: str) -> Any:
    if not (text := (record.get(role) or "").strip()):
        return None
    try:
        return json_in(text, f"`{role}`")
    except Unusable:
        # pandas saves a list as Python prints it.
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if text[0] in "[{" and ("'" in text or "(" in text) and len(text) <= CELL.most:
                with warnings.catch_warnings(action="ignore"):
                    return json_in(json.dumps(ast.literal_eval(text)), f"`{role}`")
        raise


def _marks(entities: object, text: str) -> list[Mark]:
    if not isinstance(entities, list) or not all(isinstance(one, dict) for one in entities):
        raise Unusable(f"`entities` is no list of objects; write it as [{_AN_ENTITY}]")
    given = [Mark(name_of(one), _offset(one, "start"), _offset(one, "end"), one.get("value")) for one in entities]
    said = [None if one.get("text") is None else str(one["text"]) for one in entities]
    marks = in_characters(given, said, text)
    # Most programs repeat the text as the value, which says nothing of what "four" means.
    return [
        mark._replace(value=None) if own is None and mark.value == text[mark.start : mark.end].strip() else mark
        for mark, own in zip(marks, said, strict=True)
    ]


def _offset(entity: Fields, key: str) -> int:
    if not (number := re.fullmatch(r"(-?\d{1,9})(?:\.0)?", str(entity.get(key)))):
        raise Unusable(f"an entity has no whole number as its `{key}`; write it as {_AN_ENTITY}, or give `arguments`")
    return int(number[1])


def _asked(record: Mapping[str, str | None]) -> tuple[str, ...]:
    text = (record.get("asked") or "").strip()
    names = _cell(record, "asked") if text.startswith(("[", "{")) else re.split("[,;]", text)
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Unusable('`asked` is no list of names; write it as ["time"]')
    return tuple(dict.fromkeys(filter(None, map(tidy, names))))
