"""Offsets as other programs count them. JavaScript counts an emoji twice, and a file may be saved otherwise since."""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import accumulate

import regex

from godel.formats.arguments.annotations import Unusable
from godel.formats.rows import Reading
from godel.runtime.arguments.marks import Mark
from godel.texts import text_key

_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\ufe0f\u200d]]"
_INSIDE_A_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}", regex.VERSION1)
# A Korean particle is one letter, and follows most entities.
_LAST_LETTER = regex.compile(rf"(?<={_LETTER})(?!\p{{Hangul}}){_LETTER}(?!{_LETTER})", regex.VERSION1)
_FEWEST_SHORT, _SHARE_SHORT = 3, 0.8


def in_characters(marks: Sequence[Mark], said: Sequence[str | None], text: str, *, utf_16: bool = False) -> list[Mark]:
    """`said` is each mark's own text, where the file gives it. With `utf_16`, that way is tried first."""
    ways = [list(marks)]
    if "\r\n" in text or not (text.isascii() or (max(text) <= "\uffff" and unicodedata.is_normalized("NFC", text))):
        widths = [_units, _as_first_saved, lambda one: _units(one) * _as_first_saved(one)]
        others = [way for width in widths if (way := _recounted(marks, text, width)) is not None]
        ways = [*others[:1], *ways, *others] if utf_16 else [*ways, *others]
    best = min(ways, key=lambda way: _misfit(way, said, text)) if ways[1:] else ways[0]
    for mark, own in zip(best, said, strict=True):
        if expected := _contradicted(mark, own, text):
            raise Unusable(
                f"{mark.name[:80]} at {mark.start} to {mark.end} is {text[mark.start : mark.end][:80]!r}, not "
                f"{expected[:80]!r}; count characters from 0, and end it after its last"
            )
    return best


def with_sound_ends(reading: Reading) -> Reading:
    """One mark may end inside a word. If nearly all of a file's lack just the last letter, its `end` is that letter."""
    rows = reading.rows
    marked = {at: row.annotation.marks for at, row in enumerate(rows) if row.annotation and row.annotation.marks}
    short = [bool(_LAST_LETTER.match(rows[at].text, mark.end)) for at, marks in marked.items() for mark in marks]
    if sum(short) >= max(_FEWEST_SHORT, _SHARE_SHORT * len(short)):
        for at in marked:
            rows[at] = rows[at]._replace(annotation=None)
            reading.leave_out_arguments(
                rows[at].place, "this file's entities end one letter early; add 1 to each `end`"
            )
    return reading


def _units(character: str) -> int:
    return 2 if character > "\uffff" else 1


def _as_first_saved(character: str) -> int:
    """Before a checkout made each line end CRLF, or a program took the accents off their letters."""
    return not (character == "\r" or unicodedata.combining(character))


def _recounted(marks: Sequence[Mark], text: str, width: Callable[[str], int]) -> list[Mark] | None:
    at = {offset: number for number, offset in enumerate(accumulate(map(width, text), initial=0))}
    if all(mark.start in at and mark.end in at for mark in marks):
        return [mark._replace(start=at[mark.start], end=at[mark.end]) for mark in marks]
    return None


def _misfit(marks: Sequence[Mark], said: Sequence[str | None], text: str) -> tuple[int, int, int]:
    """How many run past the text, how many differ from what they are said to be, and how many cut a word."""
    expected = [mark.value if own is None else own for mark, own in zip(marks, said, strict=True)]
    found = [text[mark.start : mark.end] for mark in marks]
    return (
        sum(mark.end > len(text) for mark in marks),
        sum(isinstance(one, str) and text_key(one) != text_key(its) for one, its in zip(expected, found, strict=True)),
        sum(_cuts_a_word(mark, text) for mark in marks),
    )


def _contradicted(mark: Mark, said: str | None, text: str) -> str | None:
    """A value may differ from the text, as a synonym does. It shows a slip only if it stands a little beside it."""
    expected, found = mark.value if said is None else said, text[mark.start : mark.end]
    if not isinstance(expected, str) or not 0 <= mark.start < mark.end <= len(text):
        return None
    if expected == found or text_key(expected) == text_key(found):
        return None
    if said is not None:
        return said
    near = text[max(mark.start - len(expected) + 1, 0) : mark.end + len(expected) - 1]
    is_shifted = _cuts_a_word(mark, text) or len(expected) - len(found) in (0, 1)
    return expected if is_shifted and text_key(expected) in text_key(near) else None


def _cuts_a_word(mark: Mark, text: str) -> bool:
    return any(_INSIDE_A_WORD.match(text, edge) for edge in (mark.start, mark.end) if 0 < edge < len(text))
