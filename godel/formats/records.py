"""Objects with a text and a label, in JSON Lines or in a list. A label of null means *none*."""

from collections.abc import Sequence

from godel.errors import BadInput
from godel.formats.columns import JSON_ROLES, Columns
from godel.formats.json_file import as_json
from godel.formats.json_values import Item, string
from godel.formats.rows import NotExamples, Place, Reading


def is_record(value: object, columns: Columns) -> bool:
    return isinstance(value, dict) and not columns.missing(list(value))


def read_records(records: Sequence[Item], columns: Columns) -> Reading:
    reading = Reading()
    layouts: dict[tuple[str, ...], dict[str, int]] = {}
    any_whole = any(is_record(record, columns) for _, record in records)
    for place, record in records:
        if not isinstance(record, dict):
            refusal = BadInput if any_whole else NotExamples
            raise refusal(f"{place} is not an object; give each example {columns.wanted}")
        names, values = tuple(record), list(record.values())
        if any_whole and names not in layouts and (missing := columns.missing(names)):
            reading.leave_out(place, f"it has no {missing[0]}")
            continue
        if names not in layouts:
            layouts[names] = columns.positions(names, place)
        columns.add(reading, place, {role: as_text(values[at], role, place) for role, at in layouts[names].items()})
    return reading


def as_text(value: object, role: str, place: Place) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return as_json(value, f"{place}: `{role}`") if role in JSON_ROLES else string(value, place, f"the {role}")
