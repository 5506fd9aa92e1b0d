"""A number or date that was cut short means something else: the "twenty" of twenty one, the 5 of -5."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.durations import duration_in, durations_in, is_tight
from godel.runtime.arguments.languages import Language
from godel.runtime.arguments.marks import Mark
from godel.runtime.arguments.moments import Moment, moment_in, moments_in
from godel.runtime.arguments.numbers import has_minus_before, may_be_in_a_number, number_in, numbers_in
from godel.runtime.arguments.parameter import MOMENTS, Parameter
from godel.runtime.arguments.signatures import Signature
from godel.runtime.arguments.words import Words, words_of

_MOST_WORDS_ADDED = 4
_WIDENED = {"number", "duration", *MOMENTS}


def widened(draft: Draft, signature: Signature) -> Draft:
    """A mark grows only where that changes its value, and never over another argument's."""
    marks: list[Mark] = []
    for mark in draft.marks:
        parameter = signature.parameter(mark.name)
        if parameter.kind not in _WIDENED:
            marks.append(mark)
        elif any(map(str.isalnum, draft.text[mark.start : mark.end])) and not (marks and mark.start < marks[-1].end):
            others = [*marks, *(one for one in draft.marks if one.name != mark.name)]
            start = max((one.end for one in others if one.end <= mark.start), default=0)
            end = min((one.start for one in others if one.start >= mark.end), default=len(draft.text))
            marks.append(_widest(mark, (start, end), parameter, draft, signature.language))
    return draft._replace(marks=tuple(marks))


def _widest(mark: Mark, room: tuple[int, int], parameter: Parameter, draft: Draft, language: Language) -> Mark:
    text, is_number = draft.text, parameter.kind == "number" and not parameter.unit
    belongs = (lambda key: may_be_in_a_number(key, language)) if is_number else language.may_tell_time
    start, end, added = _around(mark, room, words_of(text), belongs)
    start -= (is_signed := has_minus_before(text, start))
    if not (is_signed or any(is_number or is_tight(key, language) for key in added)):
        return mark
    said, found = _readings(text[mark.start : mark.end], text[start:end], parameter, draft.now, language)
    for one, other, value in found:
        if start + one <= mark.start and mark.end <= start + other and value != said:
            return Mark(mark.name, start + one, start + other)
    return mark


def _around(
    mark: Mark, room: tuple[int, int], words: Words, belongs: Callable[[str], bool]
) -> tuple[int, int, list[str]]:
    """The mark with the words on each side that may belong to it, and those words."""
    every, edges, added = list(zip(*words, strict=True)), [mark.start, mark.end], []
    before = [(key, start) for key, start, end in reversed(every) if room[0] <= start and end <= mark.start]
    after = [(key, end) for key, start, end in every if mark.end <= start and end <= room[1]]
    for side, neighbours in enumerate((before, after)):
        for key, edge in neighbours[:_MOST_WORDS_ADDED]:
            if not belongs(key):
                break
            edges[side] = edge
            added += [key] * key[0].isalnum()
    return edges[0], edges[1], added


def _readings(
    letters: str, around: str, parameter: Parameter, now: datetime | None, language: Language
) -> tuple[Any, list[tuple[int, int, Any]]]:
    """Of the mark itself, and of what stands around it."""
    if parameter.kind in MOMENTS:
        now, kind = now or datetime.now(), parameter.kind

        def is_wanted(moment: Moment, _: str) -> bool:
            return moment.counted or (moment.clock is None if kind == "date" else kind != "time" or not moment.day)

        said = moment_in(letters, language, now, parameter.habits)
        return said, moments_in(around, language, now, parameter.habits, is_wanted)
    length = duration_in(letters, language)
    if length or parameter.kind == "duration":
        return length, durations_in(around, language)
    return number_in(letters, language), numbers_in(around, language)
