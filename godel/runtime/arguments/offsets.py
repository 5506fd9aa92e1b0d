"""Places in a text as it was sent, and in its tidy form."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import regex

from godel.runtime.arguments.marks import Mark
from godel.texts import tidy

_SPACE = r"[\s\x1c-\x1f]"  # All that `str.split` takes for one.
_JOINS_THE_LAST = r"[\p{M}\p{Hangul_Syllable_Type=V}\p{Hangul_Syllable_Type=T}]"
_PIECE = regex.compile(rf"({_SPACE}+)|.{_JOINS_THE_LAST}*")


def as_sent(marks: Sequence[Mark], sent: str) -> tuple[Mark, ...]:
    """`marks` count in `tidy(sent)`."""
    return _moved(marks, sent, 1)


def as_tidy(marks: Sequence[Mark], sent: str) -> tuple[Mark, ...]:
    """`marks` count in `sent`. Each grows to whole letters, and loses the space at its ends."""
    return _moved(marks, sent, 0)


def _moved(marks: Sequence[Mark], sent: str, side: int) -> tuple[Mark, ...]:
    if not marks or (side and tidy(sent) == sent):
        return tuple(marks)
    pieces = list(_pieces(sent))
    starts, ends = ([piece[side][edge] for piece in pieces] for edge in (0, 1))
    return tuple(
        mark._replace(
            start=pieces[min(bisect_right(ends, mark.start), len(pieces) - 1)][1 - side][0],
            end=pieces[max(bisect_left(starts, mark.end) - 1, 0)][1 - side][1],
        )
        for mark in marks
    )


def _pieces(sent: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Each letter with its accents: where it is in the text as it was sent, and in the tidy one."""
    at = 0
    for piece in _PIECE.finditer(sent):
        if piece[1]:
            at += at > 0
        else:
            yield piece.span(), (at, at := at + len(unicodedata.normalize("NFC", piece[0])))
