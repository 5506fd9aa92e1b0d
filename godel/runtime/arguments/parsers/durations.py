"""Lengths of time."""

import re
from functools import lru_cache
from typing import NamedTuple

from godel.runtime.arguments.parsers.languages import WORDS_REMEMBERED, Language
from godel.runtime.arguments.parsers.numbers import LONGEST, from_digits, tidy_number
from godel.runtime.arguments.words import stretches

DAY = 86400
SECONDS_OF = {"uW": 7 * DAY, "uD": DAY, "uh": 3600, "um": 60, "us": 1}
_MONTHS_OF = {"uY": 12, "uM": 1}
_SHARES = {"half": 0.5, "halfto": 0.5, "quarter": 0.25}
_SHARE = "half|halfto|quarter"
_TERM = re.compile(
    rf"(?:and )?(?:(?:(?P<count>[\d.,]+|a) )?(?:(?P<plus>and )?(?:a )?(?P<share>{_SHARE}) (?:a |1 )?)?)"
    rf"(?P<unit>u\w) (?:and (?:a |1 )?(?P<more>{_SHARE}) (?!u))?"
)
_ISO = re.compile(
    r"P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:([\d]+(?:\.\d+)?)S)?)?"
)
_AS_A_UNIT = re.compile(r"\b(second|seconde|segundo|secondo)\b", re.IGNORECASE)


class Duration(NamedTuple):
    months: int
    seconds: float
    in_days: bool
    """It was said in days or longer units."""

    def iso(self) -> str:
        days, rest = divmod(self.seconds, DAY) if self.in_days or self.seconds >= 2 * DAY else (0, self.seconds)
        long, short = (
            (self.months // 12, self.months % 12, days),
            (rest // 3600, rest % 3600 // 60, round(rest % 60, 6)),
        )
        date, clock = (
            "".join(f"{tidy_number(count)}{unit}" for count, unit in zip(counts, units, strict=True) if count)
            for counts, units in ((long, "YMD"), (short, "HMS"))
        )
        return f"P{date}{'T' * bool(clock)}{clock}" if date or clock else "PT0S"


def duration_in(text: str, language: Language) -> Duration | None:
    if len(text) > LONGEST:
        return None
    if written := _ISO.fullmatch(text):
        years, months, *rest = (float(count or 0) for count in written.groups())
        seconds = sum(count * unit for count, unit in zip(rest, SECONDS_OF.values(), strict=True))
        return Duration(int(12 * years + months), seconds, "T" not in text)
    tokens = tokens_with_seconds(text, language)
    return duration_of(tokens[tokens[:1] == ["in"] :], language)


def tokens_with_seconds(text: str, language: Language) -> list[str]:
    """ "thirty second" is here no 32nd."""
    parts = _AS_A_UNIT.split(text)
    spelled = [part.lower() if at % 2 else language.in_digits(part) for at, part in enumerate(parts)]
    return language.time_tokens(" ".join(spelled))


def duration_of(tokens: list[str], language: Language) -> Duration | None:
    if not tokens:
        return None
    line, at, months, seconds, in_days = " ".join(tokens) + " ", 0, 0.0, 0.0, True
    while at < len(line):
        if not (term := _TERM.match(line, at)) or not (term["count"] or term["share"]):
            return None
        count = 1 if term["count"] == "a" else from_digits(term["count"], language) if term["count"] else None
        if term["share"]:
            share = _SHARES[term["share"]]
            count = (count or 0) + share if term["plus"] else (count or 1) * share
        if count is None:
            return None
        count += _SHARES.get(term["more"], 0)
        months += count * _MONTHS_OF.get(term["unit"], 0)
        seconds += count * SECONDS_OF.get(term["unit"], 0)
        at, in_days = term.end(), in_days and term["unit"] not in ("uh", "um", "us")
    return Duration(int(months), seconds, in_days and not seconds % DAY) if months == int(months) else None


def durations_in(text: str, language: Language) -> list[tuple[int, int, Duration]]:
    return stretches(
        text, language.may_tell_time, lambda some: duration_in(some, language) if is_tight(some, language) else None
    )


def is_tight(letters: str, language: Language) -> bool:
    """Whether it neither begins nor ends with a word that says nothing, such as "at"."""
    words = letters.lower().split()
    return _says_something(words[0], language) and _says_something(words[-1], language)


@lru_cache(maxsize=WORDS_REMEMBERED)
def _says_something(word: str, language: Language) -> bool:
    return language.time_tokens(word) not in ([], ["and"], ["at"], ["on"])
