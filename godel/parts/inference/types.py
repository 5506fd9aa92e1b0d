"""An argument's schema and habits, from its sightings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic import JsonValue

from godel.parts.inference.sightings import Seen, Sighting, as_key, is_closed_set
from godel.runtime.arguments.parsers.durations import SECONDS_OF, duration_in
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.parsers.moments import ANY_MOMENT, Habits, Moment, from_iso, moment_in
from godel.runtime.arguments.parsers.numbers import amount_in
from godel.runtime.arguments.schemas.parameter import unit_in
from godel.runtime.arguments.schemas.validation import type_of
from godel.runtime.arguments.words import key_of

_NEARLY_ALL, _MOST, _SOME = 0.97, 0.5, 0.2
_SHARE_OF_ONE_KIND = 0.9
_SHARE_OF_A_SYNONYM = 0.8
_SHORTEST_CODE, _LONGEST_NUMBER = 5, 9
_MOST_READ = 400
_NUMERIC_DATE = re.compile(r"\b(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}\b")
_ISO_DURATION = re.compile(r"P(?=.*\d)[\dTYMWDHS.]+")
_NAMES = {"date": "date", "time": "time", "moment": "date or time", "duration": "duration"}

Json = dict[str, Any]


def inferred(name: str, seen: Seen, language: Language) -> tuple[Json, Json]:
    """Its schema, and what else `Parameter` goes by."""
    sightings = seen.sightings[:: max(len(seen.sightings) // _MOST_READ, 1)]
    spellings = [one.spelling for one in sightings if one.spelling and not one.is_given]
    values = [one.value for one in seen.sightings if one.is_given or not one.spelling]
    learned: Json = {"is_implied": 2 * len(seen.implied) > seen.shapes.total()}
    learned["most_words"] = max((len(one.letters.split()) for one in seen.sightings if one.letters), default=None)
    schema = _of_spellings(name, spellings, language, learned) if spellings else {}
    if values:
        schema = _of_values(values, schema, learned)
    if _is_enum(name, seen.sightings, schema):
        schema = {"type": "string", "enum": sorted({str(one.value) for one in seen.sightings})}
    if schema.get("x-reads") not in (None, "duration") or any(one.letters and from_iso(one.value) for one in sightings):
        learned["habits"] = _habits(sightings, language)._asdict()
    if unit := _unit(sightings, language):
        learned["unit"] = unit
    if synonyms := _synonyms(seen.sightings, language):
        learned["synonyms"] = synonyms
    if seen.shapes["list"] and not seen.shapes["once"]:
        return {"type": "array", "items": schema}, learned
    if seen.shapes["list"] or seen.shapes["twice"]:
        several = {"type": "array", "items": schema}
        is_plain = isinstance(schema.get("type"), str) and "enum" not in schema
        return schema | several | {"type": [schema["type"], "array"]} if is_plain else {
            "anyOf": [schema, several]
        }, learned
    return schema, learned


def _of_spellings(name: str, spellings: Sequence[str], language: Language, learned: Json) -> Json:
    total, amounts = len(spellings), [amount_in(one, language) for one in spellings]
    # A bare "7" or "2nd" says nothing of what it counts.
    worded = [one for one, amount in zip(spellings, amounts, strict=True) if not amount or amount[1]]
    lengths = [one for one in worded if duration_in(one, language)]
    moments = [one for one in (moment_in(one, language, ANY_MOMENT, Habits()) for one in worded) if one]
    if len(lengths) > _MOST * total and len(lengths) > 2 * len(moments):
        return {"type": "number"} if unit_in(name) else _reading("duration")
    if len(moments) > max(_MOST * len(worded), _SOME * total):
        return _reading(_kind_of(moments))
    numbers = [amount for amount in amounts if amount]
    if len(numbers) > _MOST * total:
        learned["looks_like"] = "number"
    # "12 Baker Street" is no number, and "5 kg" beside "3 lbs" would lose its unit.
    units = {" ".join(word[:2] for word in rest).replace("%", "pe") for _, rest in numbers if rest}
    has_one_unit = len(units) <= 1 or 2 * sum(not rest for _, rest in numbers) >= total
    if len(numbers) < _NEARLY_ALL * total or not has_one_unit or _are_codes(spellings):
        return {"type": "string"}
    return {"type": "integer" if all(isinstance(number, int) for number, _ in numbers) else "number"}


def _are_codes(spellings: Sequence[str]) -> bool:
    """Such as postal codes and telephone numbers, whose next may begin with a zero."""
    lengths = {len(one) if one.isdecimal() else 0 for one in spellings}
    return max(lengths) > _LONGEST_NUMBER or (len(lengths) == 1 and max(lengths) >= _SHORTEST_CODE)


def _reading(kind: str) -> Json:
    description = f"An ISO 8601 {_NAMES[kind]} where the request names one, else the request's own words."
    return {"type": "string", "description": description, "x-reads": kind}


def _kind_of(moments: Sequence[Moment]) -> str:
    if sum(one.clock is None for one in moments) >= _SHARE_OF_ONE_KIND * len(moments):
        return "date"
    is_time = sum(one.clock is not None and (one.counted or not one.day) for one in moments)
    return "time" if is_time >= _SHARE_OF_ONE_KIND * len(moments) else "moment"


def _of_values(values: Sequence[JsonValue], of_spellings: Json, learned: Json) -> Json:
    types = set(map(type_of, values))
    if types == {"string"}:
        moments = [one for one in map(from_iso, values) if one]
        if len(moments) > _MOST * len(values):
            learned["given_as"] = "date-time" if all(one.day and one.clock for one in moments) else _kind_of(moments)
            return _reading(_kind_of(moments))
        if all(_ISO_DURATION.fullmatch(str(one)) for one in values):
            learned["given_as"] = "duration"
            return _reading("duration")
    types |= {of_spellings["type"]} if of_spellings else set()
    types -= {"integer"} if "number" in types else set()
    return {"type": types.pop() if len(types) == 1 else sorted(types)}


def _is_enum(name: str, sightings: Sequence[Sighting], schema: Json) -> bool:
    """Few values that are mostly spelled out, as the repositories in a log are, may be joined by another any day."""
    values = [one.value for one in sightings]
    if schema != {"type": "string"} or None in values or not is_closed_set(name, values):
        return False
    return sum(not one.is_verbatim for one in sightings) >= _MOST * len(sightings)


def _habits(sightings: Sequence[Sighting], language: Language) -> Habits:
    hours, ways, orders = [0] * 24, Counter[bool](), Counter[bool]()
    for letters, value, _ in sightings:
        said = moment_in(letters, language, ANY_MOMENT, Habits()) if letters else None
        if (moment := from_iso(value) or said) and moment.clock is not None and not (moment.or_later or moment.counted):
            hours[moment.clock.hour] += 1
        if said and said.day and said.relative and said.day != ANY_MOMENT.date():
            looking_back = moment_in(letters or "", language, ANY_MOMENT, Habits(past=True))
            ways[said.day < ANY_MOMENT.date()] += looking_back == said
        if (written := _NUMERIC_DATE.search(letters or "")) and written[1] != written[2]:
            one, other, given = int(written[1]), int(written[2]), from_iso(value)
            if max(one, other) > 12 or (given and given.day):
                orders[given.day.day == one if given and given.day else one > other] += 1
    return Habits(ways[True] > ways[False], next(iter(orders)) if len(orders) == 1 else None, hours)


def _unit(sightings: Sequence[Sighting], language: Language) -> float | None:
    """Of a number that the examples give for lengths of time, such as 600 for "ten minutes"."""
    units = Counter[float]()
    for letters, value, _ in sightings:
        is_amount = letters and type_of(value) in ("integer", "number")
        if is_amount and (length := duration_in(letters or "", language)):
            units.update(unit for unit in (*SECONDS_OF.values(), 0.001) if length.seconds / unit == value)
    return next(iter(units)) if len(units) == 1 else None


def _synonyms(sightings: Sequence[Sighting], language: Language) -> list[tuple[JsonValue, list[str]]]:
    """Letters that the examples gave a value which no parser would."""
    meanings = defaultdict[str, list[JsonValue]](list)
    for one in sightings:
        if one.letters and one.value is not None and not isinstance(one.value, dict | list):
            meanings[key_of(one.letters)].append(one.value)
    synonyms: dict[str, tuple[JsonValue, list[str]]] = {}
    for key, values in sorted(meanings.items()):
        commonest, count = Counter(map(as_key, values)).most_common(1)[0]
        value = next(one for one in values if as_key(one) == commonest)
        if count < _SHARE_OF_A_SYNONYM * len(values) or key_of(str(value)) == key or from_iso(value):
            continue
        if isinstance(value, str | bool) or not (
            amount_in(key, language) or any(map(str.isdecimal, key)) or duration_in(key, language)
        ):
            synonyms.setdefault(commonest, (value, []))[1].append(key)
    return list(synonyms.values())
