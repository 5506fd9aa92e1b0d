"""Dates and times of day. Every word must be understood, since a wrong date is worse than none."""

import calendar
import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from godel.runtime.arguments.parsers.durations import duration_of, is_tight, tokens_with_seconds
from godel.runtime.arguments.parsers.languages import UNKNOWN, Language
from godel.runtime.arguments.parsers.numbers import LONGEST
from godel.runtime.arguments.words import stretches

ANY_MOMENT = datetime(2027, 1, 4, 9)
"""For a fit, which must not depend on when it ran."""

_ISO = re.compile(r"(\d{4}-\d\d-\d\d)?(?:(?(1)[T ])(\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?")
# These read a line of `Language.time_tokens`, each between spaces.
_YEAR = r"(?:(?P<year>[12]\d{3}) )?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r" (?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?) ",
        r" (?P<one>\d\d?)[/.-](?P<other>\d\d?)[/.-](?P<year>\d{4}) ",
        r" (?P<one>\d\d?)/(?P<other>\d\d?)(?:/(?P<year>\d\d))? ",
        r" (?:(?P<year>\d{4}) uY )?m(?P<month>\d+) (?P<day>\d\d?) uD ",
        rf" (?P<day>\d\d?) ord m(?P<month>\d+) {_YEAR}",
        rf" m(?P<month>\d+) (?P<day>\d\d?) (?!am|pm|oclock)(?:ord )?{_YEAR}",
        rf" (?P<day>\d\d?) m(?P<month>\d+) {_YEAR}",
        r" (?P<day>\d\d?) ord ",
    )
]
_DAY_BEFORE_ITS_MONTH = re.compile(r"^((?: w\d)? \d\d?)(?= m\d+ (?!\d\d? $))")
_WEEKDAY = re.compile(r" (?:(next|last|this|nextweek) )?w(\d) (?:(next|last|nextweek) )?")
_NEAR_DAY = re.compile(r" d(-?\d) ")
_PART_OF_DAY = re.compile(r" (am|pm|night) ")
_CLOCK = re.compile(
    r" (?P<at>at )?(?:(?:a )?(?P<shift>half|quarter|\d\d?) (?P<unit>um )?(?P<way>past|to|ago) |(?P<half>half|halfto) )?"
    r"(?:(?:12 )?(?P<name>noon|midnight)|(?P<hour>\d\d?)(?:(?P<mark>[:.]?)(?P<minute>\d\d)(?::(?P<second>\d\d))?)?) "
    r"(?P<oclock>oclock |uh )?(?:(?P<said>\d\d|oh \d|and half|and (?:1 )?quarter) (?:um )?)?"
)
_MINUTES = {"half": 30, "quarter": 15}
_LEAST_EXAMPLES, _LEAST_LEAD = 3, 10


class Habits(NamedTuple):
    """What an argument's examples show of how to read it."""

    past: bool = False
    """ "Friday" is the last one, and not the next."""
    day_first: bool | None = None
    hours: Sequence[int] = ()
    """How many examples name each hour of the day."""
    is_time: bool = False
    """A bare number is a time of day."""


class Moment(NamedTuple):
    day: date | None = None
    clock: time | None = None
    or_later: bool = False
    """Nothing says that it is not twelve hours later."""
    vague: bool = False
    """It names a part of the day, and no time."""
    relative: bool = False
    """On another day the words would mean another day."""
    counted: bool = False
    """From now, as "in two hours" is."""


def from_iso(text: object) -> Moment | None:
    if not isinstance(text, str) or not text or not (found := _ISO.fullmatch(text)):
        return None
    try:
        return Moment(
            date.fromisoformat(found[1]) if found[1] else None, time.fromisoformat(found[2]) if found[2] else None
        )
    except ValueError:
        return None


class _Ambiguous(ValueError):
    """Any other says that there is no such day or time."""


def moment_in(text: str, language: Language, now: datetime, habits: Habits) -> Moment | None:
    try:
        return _read(text, language, now, habits)
    except (ValueError, OverflowError):
        return None


def is_impossible(text: str, language: Language, now: datetime, habits: Habits) -> bool:
    """As February 30 and 25:00 are. "Next summer" is only not understood."""
    try:
        _read(text, language, now, habits)
    except (ValueError, OverflowError) as error:
        return not isinstance(error, _Ambiguous)
    return False


def _read(text: str, language: Language, now: datetime, habits: Habits) -> Moment | None:
    if len(text) > LONGEST:
        return None
    if (written := from_iso(text)) and (written.day or text.count(":") > 1):
        return written
    tokens = tokens_with_seconds(text, language)
    if counted := _counted(tokens, language, now):
        return counted
    if "us" in tokens:
        tokens = language.time_tokens(language.in_digits(text))
    return None if UNKNOWN in tokens or not tokens else _named(tokens, language, now, habits)


def moments_in(
    text: str, language: Language, now: datetime, habits: Habits, is_wanted: Callable[[Moment, str], bool]
) -> list[tuple[int, int, Moment]]:
    def read(letters: str) -> Moment | None:
        moment = moment_in(letters, language, now, habits) if is_tight(letters, language) else None
        return moment if moment and is_wanted(moment, letters) else None

    return stretches(text, lambda key: language.may_tell_time(key) or bool(re.fullmatch(r"\d\dt\d\d|\d\dz", key)), read)


def _counted(tokens: list[str], language: Language, now: datetime) -> Moment | None:
    ways = {token for token in tokens if token in ("in", "hence", "ago")}
    if tokens == ["now"]:
        return Moment(now.date(), now.timetz().replace(microsecond=0), relative=True, counted=True)
    if language.table and "in" in tokens[1:]:  # As in "two hours in Lyon". Other languages put it last.
        return None
    if not ways or ("ago" in ways and len(ways) > 1):
        return None
    if not (length := duration_of([token for token in tokens if token not in ways], language)):
        return None
    sign = -1 if "ago" in ways else 1
    year, month = divmod(now.year * 12 + now.month - 1 + sign * length.months, 12)
    then = now.replace(year, month + 1, min(now.day, calendar.monthrange(year, month + 1)[1]), microsecond=0)
    step = timedelta(seconds=sign * round(length.seconds))
    if length.in_days:
        return Moment((then + step).date(), relative=True, counted=True)
    then = (then.astimezone(UTC) + step).astimezone(then.tzinfo) if then.tzinfo else then + step  # Clocks change.
    return Moment(then.date(), then.timetz(), relative=True, counted=True)


def _named(tokens: list[str], language: Language, now: datetime, habits: Habits) -> Moment | None:
    line = _DAY_BEFORE_ITS_MONTH.sub(r"\1 ord", f" {' '.join(tokens)} ")
    day, relative, line = _day(line, language, now, habits)
    part, line = _taken(_PART_OF_DAY, line.replace(" on ", " "))
    if line in (" ", " at "):
        return Moment(day, vague=bool(part), relative=relative) if day else None
    if not (found := _CLOCK.fullmatch(line)):
        return None
    is_plain = not (found["name"] or found["way"] or found["half"] or found["oclock"] or found["mark"] == ":")
    if is_plain and not (part or found["at"] or habits.is_time):
        return None
    is_late = habits.is_time and int(found["hour"] or 0) > 12
    if found["oclock"] == "uh " and not (is_late or language.table.get("hours_tell_time")):
        return None
    clock, or_later = _clock(found, part[1] if part else None, language, habits)
    if day and clock.hour < 5 and (found["name"] or (part and part[1] == "night")):
        return None  # Of that day, or of the next?
    return Moment(day, clock, or_later, relative=relative)


def _taken(pattern: re.Pattern[str], line: str) -> tuple[re.Match[str] | None, str]:
    found = pattern.search(line)
    return found, f"{line[: found.start()]} {line[found.end() :]}" if found else line


def _day(line: str, language: Language, now: datetime, habits: Habits) -> tuple[date | None, bool, str]:
    """Also whether it is relative, and the rest of the line."""
    today, day, relative = now.date(), None, True
    for pattern in _DATES if any(map(str.isdecimal, line)) else ():
        written, line = _taken(pattern, line)
        if written:
            day, relative = _date(written.groupdict(), language, today, habits), not written.groupdict().get("year")
            break
    else:
        near, line = _taken(_NEAR_DAY, line)
        day = today + timedelta(int(near[1])) if near else None
    named, line = _taken(_WEEKDAY, line)
    if named:
        ahead, which = int(named[2]) - today.weekday(), named[1] or named[3]
        if day:
            if day.weekday() != int(named[2]):
                raise (_Ambiguous if relative else ValueError)("it is another day of the week, in this year")
        elif which == "nextweek":
            day = today + timedelta(ahead + 7)
        elif which == "last" or (habits.past and which != "next"):
            day = today - timedelta(-ahead % 7 or 7 * (which != "this"))
        else:
            day = today + timedelta(ahead % 7 or 7 * (which != "this"))
    return day, relative and day is not None, line


def _date(parts: dict[str, str | None], language: Language, today: date, habits: Habits) -> date:
    numbers = {name: int(digits) for name, digits in parts.items() if digits}
    if "one" in numbers:
        one, other = numbers["one"], numbers["other"]
        day_first = one > other if max(one, other) > 12 or one == other else habits.day_first
        if (day_first := language.day_first if day_first is None else day_first) is None:
            raise _Ambiguous("either may be the month")
        numbers["day"], numbers["month"] = (one, other) if day_first else (other, one)
    if (year := numbers.get("year")) is not None:
        if year < 100:
            year += 2000 if 2000 + year <= today.year + 20 else 1900
        return date(year, numbers["month"], numbers["day"])
    for step in range(100):  # February 29 may be eight years away.
        year, month = divmod(today.year * 12 + today.month - 1 + (-step if habits.past else step), 12)
        if numbers.get("month", month + 1) == month + 1 and numbers["day"] <= calendar.monthrange(year, month + 1)[1]:
            day = date(year, month + 1, numbers["day"])
            if day <= today if habits.past else day >= today:
                return day
    raise ValueError("there is no such day")


def _clock(found: re.Match[str], part: str | None, language: Language, habits: Habits) -> tuple[time, bool]:
    hour = {"noon": 12, "midnight": 0}[found["name"]] if found["name"] else int(found["hour"])
    said = found["said"] and found["said"].split()[-1]
    minute = int(_MINUTES.get(said, said) if said else found["minute"] or 0)
    shift = {"half": 30, "halfto": -30}.get(found["half"], 0)
    if found["way"]:
        shift = int(_MINUTES.get(found["shift"], found["shift"])) * (1 if found["way"] == "past" else -1)
        if -hour < shift < 0 and found["shift"].isdecimal() and not found["unit"]:
            raise _Ambiguous('"5 to 7" may be a range')
    if (said and found["minute"]) or (part == "am" and hour > 12):
        raise ValueError("it contradicts itself")
    or_later = False
    if part and not found["name"] and hour <= 12:
        hour = hour % 12 + 12 * (part == "pm" or (part == "night" and 5 <= hour < 12))
    elif 0 < hour < 12 and not (found["hour"][0] == "0" or (found["minute"] and not found["mark"] and hour > 9)):
        early, late = (sum(habits.hours[max(one - 1, 0) : one + 2]) for one in (hour, hour + 12))
        if late >= max(_LEAST_EXAMPLES, _LEAST_LEAD * early):
            hour += 12
        elif early < max(_LEAST_EXAMPLES, _LEAST_LEAD * late):
            # Elsewhere, times in figures are on a clock of 24 hours.
            or_later = language.code == "en" or bool(shift) or not (found["oclock"] or found["mark"])
    clock = datetime.combine(ANY_MOMENT, time(hour, minute, int(found["second"] or 0))) + timedelta(minutes=shift)
    return clock.time(), or_later
