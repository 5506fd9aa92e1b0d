"""JSON: one value, or one a line."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from godel.errors import BadInput
from godel.formats.arguments.annotations import Unusable
from godel.formats.json_values import Fields, Item, Unquoted
from godel.formats.limits import NESTING, ROWS, VALUES
from godel.formats.rows import Place


def without_repeats(pairs: list[tuple[str, Any]]) -> Fields:
    if len(found := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise BadInput(f"an object has {name[:80]!r} twice, and one would be lost; merge them")
    return found


# Numbers stay as they were written, so that the label 1 is the route "1".
_DECODER = json.JSONDecoder(
    parse_int=Unquoted, parse_float=Unquoted, parse_constant=lambda _: "", object_pairs_hook=without_repeats
)
_NUMBER_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)
_LITERAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false", re.IGNORECASE)
_NOT_SPACE = re.compile(r"\S")


def load_json(path: Path, content: str, *, numbers_as_text: bool = True) -> list[Item]:
    VALUES.check(sum(map(content.count, ",[{")), path)
    decoder = _DECODER if numbers_as_text else _NUMBER_DECODER
    found: list[Item] = []
    start, line = 0, 1
    while first := _NOT_SPACE.search(content, start):
        begin = first.start()
        line += content.count("\n", start, begin)
        try:
            value, start = decoder.raw_decode(content, begin)
        except json.JSONDecodeError as error:
            # After one whole value the file is JSON Lines, where a cut line is noticed only on the next.
            place = Place(path, line if found else error.lineno)
            raise BadInput(
                f"{place} is not JSON ({error.msg}: column {error.colno}); "
                "write one value or one object a line, with no comments or trailing commas"
            ) from error
        except RecursionError:
            raise NESTING.refusal(Place(path, line)) from None
        except ValueError as error:  # A repeated name, or a number of thousands of digits.
            raise BadInput(f"{Place(path, line)}: {error}") from None
        NESTING.check(_depth(value), place := Place(path, line))
        found.append(Item(place, value))
        ROWS.check(len(found), path)
        line += content.count("\n", begin, start)
    # What lies inside one large value is found by its position, not by that value's first line.
    return [Item(Place(path), found[0].value)] if len(found) == 1 else found


def json_in(text: str, what: str) -> Any:
    """The JSON that a cell or a string holds."""
    try:
        value = _NUMBER_DECODER.decode(text)
        NESTING.check(_depth(value), "it")
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError, BadInput) as error:
        raise Unusable(f"{what} is not JSON ({error}); correct it") from None
    return value


def as_json(value: object, what: str) -> str:
    """A part of a file as JSON text, in which its numbers are numbers again."""
    try:
        return _as_json(value)
    except (RecursionError, TypeError):
        raise Unusable(f"{what} is nested too deeply, or is not JSON; correct it") from None


def _as_json(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(name)}:{_as_json(one)}" for name, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_as_json, value)) + "]"
    return value.lower() if isinstance(value, Unquoted) and _LITERAL.fullmatch(value) else json.dumps(value)


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while lists := [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)]:
        depth, level = depth + 1, [member for members in lists for member in members]
    return depth
