"""The lists of Home Assistant's templates, checked and typed as hassil takes them."""

import re
from typing import Any

from godel.errors import BadInput
from godel.formats.json_values import Fields, Unquoted, fields, has, items, string
from godel.formats.rows import Place

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d{1,17})?")
_FRACTIONS = {"halves": 0.5, "tenths": 0.9}
# hassil spells out every number of a range, and looks through them all for one that has steps.
_MOST_SPELLED, _MOST_STEPS = 2_000, 100_000


def typed(value: object) -> Any:
    """With numbers and truths, which the loaders leave as they are written."""
    if isinstance(value, dict):
        return {str(name): typed(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(typed, value))
    if not isinstance(value, str):
        return value
    if isinstance(value, Unquoted):
        if number := _NUMBER.fullmatch(value):
            return float(value) if number[1] else int(value)
        if value.lower() in ("true", "false"):
            return value.lower() == "true"
    return str(value)


def read_list(definition: object, place: Place) -> Fields:
    body = fields(definition, place, "the list")
    if "range" in body and "values" not in body:
        return {"range": _range(fields(body["range"], place, "the range"), place)}
    if typed(body.get("wildcard")) and "values" not in body:
        return {"wildcard": True}
    return {"values": [_value(value, at) for at, value in items(body.get("values"), place, "value")]}


def merged_list(earlier: Fields | None, later: Fields) -> Fields:
    """As hassil merges files: values add up, and any other setting takes the place of the one before."""
    if earlier and "values" in earlier and "values" in later:
        return {"values": earlier["values"] + later["values"]}
    return later


def numbers_of(bounds: Fields) -> range:
    return range(bounds["from"], bounds["to"] + 1, bounds["step"])[: 10**9]


def schema_of_range(bounds: Fields) -> Fields:
    factor, beyond = bounds.get("multiplier", 1), _FRACTIONS.get(bounds.get("fractions", ""), 0)
    least, most = sorted((bounds["from"] * factor, (bounds["to"] + beyond) * factor))
    return {"type": "number" if beyond or factor % 1 else "integer", "minimum": least, "maximum": most}


def _value(value: object, place: Place) -> Fields:
    """Without an `out`, the words that match are the value."""
    if not isinstance(value, dict) or not has(value, "in"):
        text = str(string(value, place, "the value"))
        return {"in": text} if re.search(r"[(){}<>\[\]|@]", text) else {"in": text, "out": text}
    context = typed(fields(value.get("context"), place, "the value's context"))
    spelled = {"in": str(string(value["in"], place, "the value")), "out": typed(value.get("out"))}
    return spelled | ({"context": context} if context else {})


def _range(given: Fields, place: Place) -> Fields:
    try:
        first, last, step = (int(({"step": "1"} | given)[name]) for name in ("from", "to", "step"))
        bounds: Fields = {"from": first, "to": max(first, last), "step": max(step, 1)}
        if not isinstance(factor := typed(Unquoted(given.get("multiplier") or 1)), int | float):
            raise TypeError
    except (KeyError, TypeError, ValueError):
        fix = "give whole numbers for `from`, `to` and `step`, and a number for `multiplier`"
        raise BadInput(f"{place}: the range is wrong; {fix}") from None
    bounds |= {"multiplier": factor} if factor != 1 else {}
    bounds |= {"fractions": str(given["fractions"])} if str(given.get("fractions")) in _FRACTIONS else {}
    size = len(numbers_of(bounds))
    if size > _MOST_STEPS and (bounds["step"] > 1 or "fractions" in bounds):
        raise BadInput(f"{place}: a range with steps or fractions is over the limit of {_MOST_STEPS:,}; narrow it")
    words = typed(given.get("words")) is not False and size <= _MOST_SPELLED
    language = {"words_language": string(given.get("words_language"), place, "the language") or None}
    return bounds | {"words": words, "digits": typed(given.get("digits")) is not False or not words} | language
