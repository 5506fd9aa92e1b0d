"""JSON Lines: one object a line. A label of null means *none*."""

import json
from pathlib import Path

from godel.corpus.readers.columns import Columns, add_record
from godel.corpus.readers.rows import Place, Reading
from godel.errors import BadInput


def read_json_lines(path: Path, content: str, columns: Columns) -> Reading:
    if content.lstrip().startswith("["):
        raise BadInput(f"{path} holds a JSON array, not JSON Lines; write one object a line")
    reading = Reading()
    layouts: dict[tuple[str, ...], dict[str, int]] = {}
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        place = Place(path, number)
        record = _parsed(line, place)
        names, values = tuple(record), list(record.values())
        if names not in layouts:
            layouts[names] = columns.positions(names, place)
        add_record(reading, place, {role: _scalar(values[at], role, place) for role, at in layouts[names].items()})
    return reading


def _parsed(line: str, place: Place) -> dict[str, object]:
    try:
        # Numbers stay as they were written, so that the label 1 is the route "1".
        record = json.loads(line, parse_int=str, parse_float=str, parse_constant=lambda _: "")
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{place} is not JSON ({error}); write one object a line") from error
    if not isinstance(record, dict):
        raise BadInput(f"{place} is not a JSON object; write one object a line")
    return record


def _scalar(value: object, role: str, place: Place) -> str | None:
    if isinstance(value, bool):
        return json.dumps(value)
    if value is None or isinstance(value, str):
        return value
    raise BadInput(f"{place}: the {role} is a {type(value).__name__}; give one string")
