"""Where the values of an `arguments` object stand in its text."""

import re
from collections.abc import Mapping
from datetime import datetime, time
from functools import cached_property, partial

from pydantic import JsonValue

from godel.escapes import Span
from godel.runtime.arguments.known.lists import KnownValue, KnownValues, ValueList, list_for
from godel.runtime.arguments.marks import Annotation, Mark, mark_at
from godel.runtime.arguments.parsers.durations import SECONDS_OF, Duration, duration_in, durations_in
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.parsers.moments import ANY_MOMENT, Habits, Moment, from_iso, moments_in
from godel.runtime.arguments.parsers.numbers import numbers_in
from godel.runtime.arguments.schemas.validation import same

_LONGEST_SEARCHED = 1000  # For numbers and dates.
_JOINED = re.compile(r"\w[-_.]\w")


def located(text: str, annotation: Annotation, known: KnownValues, language: Language) -> Annotation:
    """With marks for the arguments that are found. A list is marked whole or not at all."""
    wanted = {name: value if isinstance(value, list) else [value] for name, value in annotation.implied.items()}
    finder, marks = _Finder(text, known, language), list(annotation.marks)
    places = {name: [finder.places(name, value) for value in values] for name, values in wanted.items()}
    # A long value may hold a short one, and one with a single place has no other to give way to.
    for name in sorted(places, key=lambda name: _urgency(places[name])):
        own: list[Mark] = []
        for value, spans in zip(wanted[name], places[name], strict=True):
            free = [span for span in spans if not mark_at((*marks, *own), *span)]
            own += [Mark(name, *span, value) for span in free[:1]]
        marks += own if len(own) == len(wanted[name]) else []
    return annotation._replace(marks=tuple(sorted(marks, key=lambda mark: mark.start)))


def _urgency(places: list[list[Span]]) -> tuple[int, int]:
    return -max((end - start for spans in places for start, end in spans), default=0), sum(map(len, places))


class _Finder:
    def __init__(self, text: str, known: Mapping[str, ValueList], language: Language) -> None:
        self._text, self._known, self._language = text, known, language
        self._start = text[:_LONGEST_SEARCHED]

    def places(self, name: str, value: JsonValue) -> list[Span]:
        """The likeliest first."""
        if isinstance(value, dict | list) or value is None:
            return []
        synonyms = known.find(self._text) if (known := list_for(self._known, name)) else []
        spans = [place[:2] for place in synonyms if any(same(one.value, value) for one in place.values)]
        if isinstance(value, bool):
            return spans
        if not isinstance(value, str):
            return self._of_number(value) + spans
        if moment := from_iso(value):
            return self._of_moment(moment) or self._of_string(value)
        if re.fullmatch(r"P[\dTYMWDHS.]+", value) and (length := duration_in(value, self._language)):
            return [span for span, one in self._durations if one[:2] == length[:2]] + self._of_string(value)
        return self._of_string(value) + spans or (
            self._of_number(int(value)) if value[:10].isdecimal() and len(value) < 10 else []
        )

    def _of_string(self, value: str) -> list[Span]:
        text, spans = self._text, []
        for start, end, _ in ValueList((KnownValue(value),)).find(text):
            if (exact := text.lower().find(value.lower(), max(start - 2, 0), end + 2)) >= 0 and len(
                text.lower()
            ) == len(text):
                start, end = exact, exact + len(value)  # With a hyphen at its ends.
            spans.append((start, end))

        def is_a_part(span: Span) -> bool:
            """As the api of api-gateway."""
            return any(_JOINED.fullmatch(text[max(at, 0) : at + 3]) for at in (span[0] - 2, span[1] - 1))

        return sorted((span for span in spans if not is_a_part(span)), key=lambda span: text[slice(*span)] != value)

    def _of_number(self, value: float) -> list[Span]:
        if spans := [(start, end) for start, end, number in self._numbers if number == value]:
            return spans
        units = (*SECONDS_OF.values(), 0.001)
        return [span for span, one in self._durations if value and any(one.seconds == value * unit for unit in units)]

    def _of_moment(self, wanted: Moment) -> list[Span]:
        """The day on which the example was written is unknown, so "tomorrow" may be any."""
        now, found = datetime.combine(wanted.day, time()) if wanted.day else ANY_MOMENT, []
        for day_first in (False, True):
            habits = Habits(day_first=day_first, is_time=not wanted.day)
            found += moments_in(self._start, self._language, now, habits, partial(_may_be, wanted, self._language))
        return [one[:2] for one in found if not one[2].relative] or [one[:2] for one in found]

    @cached_property
    def _numbers(self) -> list[tuple[int, int, float]]:
        return numbers_in(self._start, self._language)

    @cached_property
    def _durations(self) -> list[tuple[Span, Duration]]:
        return [((start, end), one) for start, end, one in durations_in(self._start, self._language)]


def _may_be(wanted: Moment, language: Language, said: Moment, letters: str) -> bool:
    if said.counted:
        return bool(wanted.day) or said.clock is not None
    if (said.day and not wanted.day) or (said.clock is not None and wanted.clock is None):
        return False
    if wanted.clock is not None and said.clock is not None:
        hours = (said.clock.hour, said.clock.hour + 12 * said.or_later)
        if said.clock.minute != wanted.clock.minute or wanted.clock.hour not in hours:
            return False
    elif not (said.day and wanted.day):
        return False
    if not said.day or not wanted.day or said.day == wanted.day:
        return True
    tokens = language.time_tokens(language.in_digits(letters))
    return any(token[0] == "d" for token in tokens) or (f"w{wanted.day.weekday()}" in tokens and said.relative)
