"""A number or date that was cut short means something else: the "twenty" of twenty one, the 5 of -5."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from datetime import datetime
from typing import Any

from godel.escapes import Span
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import Mark
from godel.runtime.arguments.parsers.durations import duration_in, durations_in, is_tight
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.parsers.moments import Moment, moment_in, moments_in
from godel.runtime.arguments.parsers.numbers import has_minus_before, may_be_in_a_number, number_in, numbers_in
from godel.runtime.arguments.schemas.parameter import MOMENTS, Parameter
from godel.runtime.arguments.schemas.signatures import Signature
from godel.runtime.arguments.words import Words, words_of

_MOST_WORDS_ADDED = 4
_WIDENED = {"number", "duration", *MOMENTS}


def widened(draft: Draft, signature: Signature) -> Draft:
    """A mark grows only where that changes its value, and never over another argument's."""
    marks: list[Mark] = []
    for at, mark in enumerate(draft.marks, 1):
        parameter = signature.parameter(mark.name)
        if parameter.kind not in _WIDENED:
            marks.append(_with_its_first_word(mark, draft.text, marks[-1].end if marks else 0))
        elif any(map(str.isalnum, draft.text[mark.start : mark.end])) and not (marks and mark.start < marks[-1].end):
            following = (one.start for one in draft.marks[at : at + _MOST_WORDS_ADDED] if one.name != mark.name)
            start, end = marks[-1].end if marks else 0, next(following, len(draft.text))
            marks.append(_widest(mark, (start, end), parameter, draft, signature.language))
    return draft._replace(marks=tuple(marks))


def _with_its_first_word(mark: Mark, text: str, free_from: int) -> Mark:
    """As "'t wait" lacks its "don"."""
    start = text.rfind(" ", 0, mark.start) + 1
    is_cut = text[mark.start] in "'\u2019" and text[start : mark.start].isalpha() and start >= free_from
    return mark._replace(start=start) if is_cut else mark


def _widest(mark: Mark, room: Span, parameter: Parameter, draft: Draft, language: Language) -> Mark:
    text, is_number = draft.text, parameter.kind == "number" and not parameter.unit
    belongs = (lambda key: may_be_in_a_number(key, language)) if is_number else language.may_tell_time

    def is_an_edge(word: str) -> bool:
        return word[0].isalnum() and (is_number or word not in language.common or is_tight(word, language))

    start, end = _around(mark, room, words_of(text), belongs, is_an_edge)
    start -= has_minus_before(text, start)
    if (start, end) == (mark.start, mark.end):
        return mark
    said, found = _readings(text[mark.start : mark.end], text[start:end], parameter, draft.now, language)
    for one, other, value in found:
        if start + one <= mark.start and mark.end <= start + other and value != said:
            return Mark(mark.name, start + one, start + other)
    return mark


def _around(
    mark: Mark, room: Span, words: Words, belongs: Callable[[str], bool], is_an_edge: Callable[[str], bool]
) -> Span:
    """The mark with the words on each side that may belong to it."""
    (keys, starts, ends), (start, end) = words, mark[1:3]
    first, after = bisect_right(ends, start), bisect_left(starts, end)
    for at in range(first - 1, max(first - _MOST_WORDS_ADDED, 0) - 1, -1):
        if starts[at] < room[0] or not belongs(keys[at]):
            break
        start = starts[at] if is_an_edge(keys[at]) else start
    for at in range(after, min(after + _MOST_WORDS_ADDED, len(keys))):
        if ends[at] > room[1] or not belongs(keys[at]):
            break
        end = ends[at] if is_an_edge(keys[at]) else end
    return start, end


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
