"""What a file says of an example's arguments, checked against its text."""

from collections.abc import Iterable
from itertools import pairwise

from godel.errors import BadInput
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.arguments.offsets import as_tidy
from godel.texts import check_text


class Unusable(BadInput):
    """An example's arguments are at fault. Its route still counts."""


def in_tidy_text(annotation: Annotation, text: str, tidy_text: str) -> Annotation:
    """The marks are given as they count in `text`, in any order."""
    marks = in_order(annotation.marks, text)
    if text != tidy_text or not text.isascii() or any(" " in (text[m.start], text[m.end - 1]) for m in marks):
        marks = list(as_tidy(marks, text))
        _check_apart(marks, tidy_text)  # Two may have shared a letter and its accent.
    return annotation._replace(marks=tuple(marks))


def in_order(given: Iterable[Mark], text: str) -> list[Mark]:
    """One that is given twice counts once."""
    marks: list[Mark] = []
    for mark in sorted(given, key=lambda mark: (mark.start, mark.end)):
        _check(mark, text)
        if mark not in marks[-1:]:
            marks.append(mark)
    _check_apart(marks, text)
    return marks


def _check(mark: Mark, text: str) -> None:
    if not mark.name:
        raise Unusable("an entity has no name; give it one")
    check_text(mark.name, "an entity's name")
    if mark.start < 0 or max(mark.start, mark.end) > len(text):
        raise Unusable(
            f"{mark.name[:80]} at {mark.start} to {mark.end} runs past the text, which has {len(text)} characters; "
            "count them from 0"
        )
    if not text[mark.start : mark.end].strip():
        raise Unusable(f"{mark.name[:80]} at {mark.start} to {mark.end} marks nothing; end it after its last character")


def _check_apart(marks: Iterable[Mark], text: str) -> None:
    for one, other in pairwise(marks):
        if other.start < one.end:
            both = " overlaps ".join(f"{m.name[:80]} {text[m.start : m.end][:80]!r}" for m in (one, other))
            raise Unusable(f"{both}; keep one of them")
