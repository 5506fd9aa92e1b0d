"""From an argument's letters to its value."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from pydantic import JsonValue

from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.parsers.durations import duration_in
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.parsers.moments import Moment, is_impossible, moment_in
from godel.runtime.arguments.parsers.numbers import LONGEST, amount_in, tidy_number
from godel.runtime.arguments.schemas.parameter import MOMENTS, Parameter
from godel.runtime.arguments.schemas.validation import same, shown
from godel.runtime.arguments.words import key_of

_LONGEST_MISTYPED = 2 * LONGEST


class Read(NamedTuple):
    value: JsonValue
    """With a flaw, the letters themselves."""
    flaw: str | None = None


def read(letters: str, parameter: Parameter, known: ValueList | None, language: Language, now: datetime | None) -> Read:
    """Not yet checked against the schema."""
    if not (lists := [one for one in (known, parameter.spellings) if one]):
        return _parsed(letters, parameter, language, now)
    key = key_of(letters)
    listed, learned = (one.by_key.get(key, ()) if one else () for one in (known, parameter.spellings))
    listed = tuple(filter(parameter.may_be, listed)) or listed
    if listed and not ((found := _one_of(listed, letters, parameter)).flaw and learned):
        return found if found.flaw else _as_typed(found.value, parameter, language, now)
    if learned:
        found = _one_of(learned, letters, parameter)
        if found.flaw or not (known and known.closed) or any(same(found.value, one.value) for one in known.values):
            return found if found.flaw else _as_typed(found.value, parameter, language, now)
    parsed, is_listed = _parsed(letters, parameter, language, now), bool(known and known.closed)
    if not (is_listed or parameter.is_closed) or (known and known.fits_a_pattern(letters)):
        return parsed
    if parameter.kind not in ("text", "choice") and not parsed.flaw:
        if not (known and is_listed) or any(same(parsed.value, one.value) for one in known.values):
            return parsed
    elif near := [one for some in lists[: 1 if is_listed else 2] for one in _nearly(key, some, language)]:
        return _one_of(tuple(filter(parameter.may_be, near)) or tuple(near), letters, parameter)
    return Read(letters, f"{shown(letters)} is no known {parameter.name}")


def _as_typed(value: JsonValue, parameter: Parameter, language: Language, now: datetime | None) -> Read:
    """A synonym may stand for "2" where the schema wants 2."""
    is_letters = isinstance(value, str) and value not in parameter.members
    return _parsed(str(value), parameter, language, now) if is_letters else Read(value)


def _nearly(key: str, spellings: ValueList, language: Language) -> tuple[KnownValue, ...]:
    if len(key) > _LONGEST_MISTYPED:
        return ()
    words = key.split()
    while len(words) > 1 and words[0] in language.common and " ".join(words) not in spellings.by_key:
        words.pop(0)
    for spelling in (" ".join(words), key_of(language.in_digits(key))):
        if spelling in spellings.by_key:
            return spellings.by_key[spelling]
    return tuple(value for near in spellings.near.of(key) for value in spellings.by_key[near])


def _one_of(values: tuple[KnownValue, ...], letters: str, parameter: Parameter) -> Read:
    values = tuple(one for one in values if one.value == letters) or values  # As "+1" and "-1", or "m" and "M".
    other = next((one.value for one in values if not same(one.value, values[0].value)), None)
    if other is None:
        return Read(values[0].value)
    return Read(letters, f"{shown(letters)} may be the {parameter.name} {shown(values[0].value)} or {shown(other)}")


def _parsed(letters: str, parameter: Parameter, language: Language, now: datetime | None) -> Read:
    kind = parameter.kind
    if kind in ("text", "choice"):
        return Read(letters)
    if kind == "number":
        value, problem = _number(letters, parameter, language)
    elif kind == "boolean":
        truths = language.truths.by_key.get(key_of(letters))
        value, problem = truths[0].value if truths else None, "is neither yes nor no"
    elif kind == "duration":
        duration = duration_in(letters, language)
        value, problem = duration.iso() if duration else None, "names no length of time"
    elif kind in MOMENTS:
        now = now or datetime.now()
        value, problem = _written(moment_in(letters, language, now, parameter.habits), parameter, now)
        if value is None and is_impossible(letters, language, now, parameter.habits):
            return Read(letters, f"{shown(letters)} is a date or time that does not exist, for {parameter.name}")
    else:
        value, problem = None, "cannot be read as an object"
    if value is not None:
        return Read(value)
    if parameter.keeps_words or (kind == "number" and "string" in parameter.types):
        return Read(letters)
    return Read(letters, f"{shown(letters)} {problem}, for {parameter.name}")


def _number(letters: str, parameter: Parameter, language: Language) -> tuple[JsonValue, str]:
    found = amount_in(letters, language)
    if found and not found[1]:
        return found[0], ""
    if parameter.unit:
        duration = duration_in(letters, language)
        is_exact = duration and not duration.months
        return tidy_number(duration.seconds / parameter.unit) if duration and is_exact else None, "is no length of time"
    if found and found[1][-1].removesuffix("s") in language.listed("short_times"):
        return None, "has a unit of time that the schema does not name"
    return found[0] if found else None, "is no single number"


def _written(moment: Moment | None, parameter: Parameter, now: datetime) -> tuple[str | None, str]:
    """In ISO 8601, or else what is wrong with it."""
    kind = parameter.kind
    if not moment or (moment.vague and kind != "date"):
        return None, f"names no one {'time' if kind == 'time' else 'date'}"
    if moment.or_later:
        return None, "may be before noon or after"
    day, clock = moment.day, moment.clock
    if not parameter.keeps_words:
        if kind == "date" and (not day or (clock and not moment.counted)):
            return None, "is more than a date" if day else "names no date"
        if kind in ("time", "date-time") and clock is None:
            return None, "names no time of day"
        if kind == "time" and clock is not None and day and day != _next_day_at(moment, now, past=False):
            return None, "is more than a time of day"
        day = None if kind == "time" else day or _next_day_at(moment, now, past=parameter.habits.past)
    if moment.counted and kind == "date":
        clock = None
    if not day or clock is None:
        return day.isoformat() if day else clock.replace(tzinfo=None).isoformat() if clock is not None else None, ""
    whole = datetime.combine(day, clock, clock.tzinfo or now.tzinfo)
    return (whole if whole.tzinfo or parameter.keeps_words else whole.astimezone()).isoformat(), ""


def _next_day_at(moment: Moment, now: datetime, *, past: bool) -> date:
    assert moment.clock is not None
    has_passed = moment.clock.replace(tzinfo=None) < now.time().replace(microsecond=0)
    return now.date() + timedelta(has_passed - past)
