"""The value in a short answer to a question for it, which the tagger has seldom seen the like of."""

from collections.abc import Sequence
from datetime import datetime

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import list_for
from godel.runtime.arguments.marks import Mark, entity_of, mark_at
from godel.runtime.arguments.mentions.likeness import QUOTES
from godel.runtime.arguments.parsers.durations import durations_in
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.parsers.moments import Moment, moments_in
from godel.runtime.arguments.parsers.numbers import numbers_in
from godel.runtime.arguments.schemas.parameter import MOMENTS, Parameter
from godel.runtime.arguments.schemas.signatures import Signature
from godel.runtime.arguments.words import key_of, keys_outside, words_of

_LONGEST_ANSWER = 200
_MOST_WORDS_IN_A_BARE_ANSWER, _MOST_STRANGE_WORDS = 6, 1
_WORDS_IN_ANY_ANSWER, _CHANCE_OF_A_LONG_ANSWER = 4, 0.5
_FINAL_MARKS = " .,!\u2026\u3002\uff01"
_ORDER = (*MOMENTS, "duration", "boolean", "number")  # The 3 of "May 3" is no number.


def is_evasive(text: str, language: Language) -> bool:
    """Whether it is a refusal, a question or a filler."""
    start, end = _core(text, language)
    core = text[start:end]
    return not any(map(str.isalnum, core)) or bool(language.evasions.find(core))


def answered(draft: Draft, signature: Signature) -> Draft:
    text, language = draft.text, signature.language
    if len(text) > _LONGEST_ANSWER:
        return draft
    asked = [signature.parameter(name) for name in draft.asked]
    core = _core(text, language)
    letters = text[slice(*core)]
    lists = [values for one in asked for values in (list_for(draft.known, one.name), one.spellings) if values]
    is_known = any(key_of(some) in values.by_key for values in lists for some in (letters, text))
    is_truth = any(one.kind == "boolean" for one in asked) and len(language.truths.find(text)) == 1
    is_quoted = len(letters) > 2 and QUOTES.get(letters[0]) == letters[-1]
    if not (is_known or is_truth or is_quoted) and is_evasive(text, language):
        return draft if len(letters.split()) > _MOST_WORDS_IN_A_BARE_ANSWER else draft._replace(marks=())
    # The tagger may have taken the answer for another argument.
    marks = _typed(draft, asked, [mark for mark in draft.marks if mark.name in draft.asked], language)
    marks += [one for one in draft.marks if not mark_at(marks, one.start, one.end)]
    if set(marks) != set(draft.marks):
        rest = keys_outside(text, marks)
        is_a_sum = any(key in language.sums for key in rest if len(key) > 1)
        if sum(not signature.is_frame(key) for key in rest) > _MOST_STRANGE_WORDS or (is_a_sum and len(marks) == 1):
            return draft
    elif bare := _bare(draft, asked, core, signature):
        marks = [bare]
    marks.sort(key=lambda mark: mark.start)
    if (is_quoted and len(marks) == 1) or _is_plain(marks, draft, signature):
        return draft._replace(marks=tuple(marks), chance=None if marks else draft.chance)
    is_guessed = draft.chance is None and marks != list(draft.marks)
    return draft._replace(marks=tuple(marks), chance=_CHANCE_OF_A_LONG_ANSWER if is_guessed else draft.chance)


def _is_plain(marks: Sequence[Mark], draft: Draft, signature: Signature) -> bool:
    """Whether the answer is just what was asked, so that the tagger's doubt says nothing."""
    for name, start, end, _ in marks:
        parameter = signature.parameter(name)
        most = max((parameter.most_words or _MOST_WORDS_IN_A_BARE_ANSWER) + 1, _WORDS_IN_ANY_ANSWER)
        if name not in draft.asked or (parameter.kind == "text" and len(draft.text[start:end].split()) > most):
            return False
    is_alone = len(marks) == 1 and all(map(signature.is_frame, keys_outside(draft.text, marks)))
    return is_alone or set(marks).isdisjoint(draft.marks)


def _typed(draft: Draft, asked: Sequence[Parameter], marks: list[Mark], language: Language) -> list[Mark]:
    """With one more for each argument whose type occurs once."""
    marks, marked = list(marks), {mark.name for mark in marks}
    for kind in _ORDER:
        wanting = [one for one in asked if one.looks_like == kind and one.name not in marked]
        if len(wanting) == 1:
            spans = _spans(draft.text, wanting[0], language, draft.now or datetime.now())
            spans = [span for span in spans if not mark_at(marks, *span)]
            if len(spans) == 1 and (
                kind not in MOMENTS or len(asked) == 1 or not draft.text[slice(*spans[0])].isdecimal()
            ):
                marks.append(Mark(wanting[0].name, *spans[0]))
    return marks


def _spans(text: str, parameter: Parameter, language: Language, now: datetime) -> list[tuple[int, int]]:
    kind = parameter.looks_like
    if kind == "boolean":
        return [place[:2] for place in language.truths.find(text)]
    if kind in MOMENTS:

        def is_wanted(moment: Moment, _: str) -> bool:
            return bool(moment.day) if kind == "date" else kind != "time" or moment.clock is not None

        return [one[:2] for one in moments_in(text, language, now, parameter.habits, is_wanted)]
    durations = [one[:2] for one in durations_in(text, language)] if kind == "duration" or parameter.unit else []
    return durations if durations or kind == "duration" else [one[:2] for one in numbers_in(text, language)]


def _bare(draft: Draft, asked: Sequence[Parameter], core: tuple[int, int], signature: Signature) -> Mark | None:
    """The whole answer, as the one text that is missing."""
    texts = [one for one in asked if one.kind in ("text", "choice")]
    if len(texts) != 1 or draft.text.endswith(("?", "\uff1f")):
        return None
    (start, end), text, name = core, draft.text, texts[0].name
    if QUOTES.get(text[start]) == text[end - 1] and end - start > 2:
        return Mark(name, start + 1, end - 1)
    if len(text[start:end].split()) > _MOST_WORDS_IN_A_BARE_ANSWER:
        return None
    is_in_pieces = len(draft.marks) > 1 and all(mark.name == name for mark in draft.marks)
    if not is_in_pieces or texts[0].may_be_list or signature.language.sums.intersection(words_of(text).keys):
        for mark in draft.marks:  # It stands, unless it is only a guess at what the whole answer is.
            is_another_role = mark.name != name and entity_of(mark.name) == entity_of(name)
            is_founded = start > 0 if is_another_role else list_for(draft.known, mark.name)  # By the "to" of "to Oslo".
            if mark[1:3] != core or is_founded or signature.parameter(mark.name).kind != "text":
                return None
    if all(key in signature.language.common for key in words_of(text[start:end]).keys) and not texts[0].is_closed:
        return None
    if numbers_in(text, signature.language) and len(asked) > 1:
        return None
    return Mark(name, start, end)


def _core(text: str, language: Language) -> tuple[int, int]:
    """Without an "it's" before it, or a "please" after."""
    start, end = 0, len(text.rstrip(_FINAL_MARKS))
    leads = [place for place in language.leads.find(text) if text[place.end : place.end + 1] not in ("-", "_", "/")]
    for place in leads:
        if not text[start : place.start].strip(_FINAL_MARKS):
            start = len(text) - len(text[place.end :].lstrip(_FINAL_MARKS))
    for place in reversed(leads):
        if place.end == end and text[place.start - 1 : place.start] == " " and len(str(place.values[0].value)) > 4:
            end = len(text[: place.start].rstrip(_FINAL_MARKS))
    return start, max(start, end)
