"""Free text that is unlike every value in its argument's examples is seldom a value."""

from enum import StrEnum

import regex

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import ValueList, list_for
from godel.runtime.arguments.marks import Mark
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.schemas.parameter import Parameter
from godel.runtime.arguments.schemas.signatures import Signature, word_number
from godel.runtime.arguments.words import UNSPACED, key_of, words_of

QUOTES = {'"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019", "\u201e": "\u201c", "`": "`"}
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_INSIDE_A_WORD = regex.compile(rf"(?<={_LETTER})[-./_@]?{_LETTER}|(?<={_LETTER}[-./_@]){_LETTER}", regex.V1)
# Also the env of .env, and the ../ of ../..
_CUT_BEFORE = regex.compile(rf"{_INSIDE_A_WORD.pattern}|(?<=[./\\*~_])", regex.V1)
_CUT_AFTER = regex.compile(rf"{_INSIDE_A_WORD.pattern}|[/\\*~_]|(?<=[./])\.", regex.V1)
_IN_QUOTES = regex.compile(
    "|".join(rf"(?<!\w){one}\S[^{other}]{{0,200}}+{other}(?!\w)" for one, other in QUOTES.items())
)
_EMOJI = r"(?:[\p{Extended_Pictographic}\p{Regional_Indicator}][\p{Emoji_Modifier}\ufe0f\u200d]*)"
# The stops of "../.." and "D.C." belong to them.
_STOPS = r"""(?<=[\w)"'\u201d`])(?<!\b\w\.\w(?=\.))[.,;!?\u2026\u3002]+"""
_ORNAMENTS = regex.compile(rf"(?:{_EMOJI}+ ?)*+(?P<core>.+?)(?:{_STOPS})?(?: ?{_EMOJI}[.!]*+)*+", regex.DOTALL)
_LONGEST_TRIMMED = 200


class Trait(StrEnum):
    """Each ends a sentence that begins with the value."""

    CUT = "is only a part of a word"
    PRONOUN = "names nothing"
    SENTENCE = "reads as a sentence"
    SPACED = "has several words"
    LONG = "is long"
    OFF_PATTERN = "does not match the pattern"
    QUOTED = "is in quotes"
    ORNATE = "has an emoji or a final mark"


def traits_of(text: str, mark: Mark, language: Language) -> set[Trait]:
    """Those that need neither the argument's examples nor its list."""
    letters = text[mark.start : mark.end]
    keys, starts, _ = ((), (), ()) if language.pronouns.isdisjoint(key_of(letters).split()) else words_of(letters)
    # "The Who" is a name, and "IT" a department.
    pronouns = [
        key
        for key, at in zip(keys, starts, strict=True)
        if key in language.pronouns
        and (key == "i" or not letters[at].isupper() or text.isupper() or mark.start + at == 0)
        and not (_INSIDE_A_WORD.match(letters, at) or _INSIDE_A_WORD.match(letters, at + len(key)))
    ]
    pronouns = [] if pronouns and language.in_digits(letters).isdecimal() else pronouns  # A table for one.
    found = {
        Trait.CUT: _CUT_BEFORE.match(text, mark.start) or _CUT_AFTER.match(text, mark.end),
        Trait.PRONOUN: pronouns and all(key in language.pronouns or key in language.common for key in keys),
        Trait.SENTENCE: pronouns,
        Trait.SPACED: " " in letters,
        Trait.QUOTED: _is_quoted(letters),
        Trait.ORNATE: _plain(text, mark) != mark,
    }
    return {trait for trait, has_it in found.items() if has_it}


def place_of(text: str, start: int, end: int) -> int:
    """A number for the words on either side."""
    return word_number(f"{text[:start].rstrip().rpartition(' ')[2]} {text[end:].lstrip().partition(' ')[0]}".lower())


def likened(draft: Draft, signature: Signature) -> Draft:
    """Such a value is a flaw. As an answer it is none at all, so that the question can be asked again."""
    marks, flaws = [], list(draft.flaws)
    for mark in draft.marks:
        parameter, known = signature.parameter(mark.name), list_for(draft.known, mark.name)
        if parameter.kind == "text" and not _is_listed(draft.text[mark.start : mark.end], parameter, known):
            mark = _trimmed(draft, mark, parameter)
            if how := _unlikeness(draft, mark, parameter, known, signature.language):
                if mark.name in draft.asked and not signature.knows_answers:
                    continue
                flaws.append(f'"{draft.text[mark.start : mark.end]}" {how}')
        marks.append(mark)
    return draft._replace(marks=tuple(marks), flaws=tuple(flaws))


def _unlikeness(
    draft: Draft, mark: Mark, parameter: Parameter, known: ValueList | None, language: Language
) -> str | None:
    text, letters = draft.text, draft.text[mark.start : mark.end]
    if _is_quoted(text[max(mark.start - 1, 0) : mark.end + 1]) or _is_listed(letters, parameter, known):
        return None
    if known and (known.closed or known.fits_a_pattern(letters)):  # The list has the last word.
        return None
    traits = traits_of(text, mark, language)
    traits |= {Trait.OFF_PATTERN} if known and known.patterns else set()
    traits |= {Trait.LONG} if letters.count(" ") > 2 * (parameter.most_words or 0) else set()
    if draft.asked and len(draft.marks) == 1:  # "The cheapest one" is no Cheapest.
        after = words_of(text[mark.end :]).keys[:1]
        traits |= {Trait.SENTENCE for key in after if key in language.pronouns and key not in language.common}
    if trait := next((one for one in parameter.never if one in traits), None):
        return f"{trait}, unlike any {mark.name} in the examples"
    is_new = parameter.shared_places and word_number(key_of(letters)) not in parameter.usual_values
    if is_new and place_of(text, mark.start, mark.end) in parameter.shared_places:
        return f"is a new {mark.name}, and stands where the examples often have a word that is none"
    return None


def _is_listed(letters: str, parameter: Parameter, known: ValueList | None) -> bool:
    return any(one and key_of(letters) in one.by_key for one in (known, parameter.spellings))


def _trimmed(draft: Draft, mark: Mark, parameter: Parameter) -> Mark:
    """Quotes say where a value begins and ends, unless they are around the whole request."""
    mark = _plain(draft.text, mark) if Trait.ORNATE in parameter.never else mark
    for quoted in _IN_QUOTES.finditer(draft.text) if Trait.QUOTED in parameter.never else ():
        start, end = quoted.span()
        is_alone = sum(one.start < end and start < one.end for one in draft.marks) == 1
        is_a_part = draft.asked or start > 0 or any(map(str.isalnum, draft.text[end:]))
        if start <= mark.start and mark.end <= end and is_alone and is_a_part:
            return mark._replace(start=start + 1, end=end - 1)
    return mark


def _plain(text: str, mark: Mark) -> Mark:
    """Without emoji at its ends, or final marks."""
    if (text[mark.start].isalnum() and text[mark.end - 1].isalnum()) or mark.end - mark.start > _LONGEST_TRIMMED:
        return mark
    found = _ORNAMENTS.fullmatch(text, mark.start, mark.end)
    return mark._replace(start=found.start("core"), end=found.end("core")) if found else mark


def _is_quoted(letters: str) -> bool:
    return len(letters) > 2 and QUOTES.get(letters[0]) == letters[-1] and f"{letters[-1]} " not in letters
