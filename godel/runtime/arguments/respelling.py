"""Moving marks between two spellings of one text."""

import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from godel.runtime.arguments.marks import Annotation


def recased(annotation: Annotation, old: str, new: str) -> Annotation:
    """Both texts are tidy, and differ only in case. That can change their length: `Straße`, `STRASSE`."""
    if old == new or (old.isascii() and new.isascii()):
        return annotation
    before, after = _folded_places(old), _folded_places(new)
    marks = (
        mark._replace(
            start=bisect_right(after, before[mark.start]) - 1, end=min(bisect_left(after, before[mark.end]), len(new))
        )
        for mark in annotation.marks
    )
    return annotation._replace(marks=tuple(marks))


def _folded_places(text: str) -> list[int]:
    return list(accumulate((len(unicodedata.normalize("NFD", letter.casefold())) for letter in text), initial=0))
