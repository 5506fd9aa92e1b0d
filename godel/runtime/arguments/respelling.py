"""Moving marks between two spellings of one text: in another case, or with its secrets masked."""

import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

from godel.escapes import Span
from godel.masking import MASK
from godel.runtime.arguments.marks import Annotation, Mark


def recased(annotation: Annotation, old: str, new: str) -> Annotation:
    """Both texts are tidy, and differ only in case. That can change their length: `Straße`, `STRASSE`."""
    if old == new or (old.isascii() and new.isascii()):
        return annotation
    before, after = _folded_places(old), _folded_places(new)

    def moved(mark: Mark) -> Mark:
        start, end = bisect_right(after, before[mark.start]) - 1, bisect_left(after, before[mark.end])
        return mark._replace(start=start, end=min(end, len(new)))

    return annotation._replace(marks=tuple(map(moved, annotation.marks)))


def _folded_places(text: str) -> list[int]:
    return list(accumulate((len(unicodedata.normalize("NFD", letter.casefold())) for letter in text), initial=0))


def hidden_in(plain: str, masked: str) -> list[tuple[Span, Span]] | None:
    """Where each secret is, and where its mask. None if more was changed than that."""
    first, *pieces = masked.split(MASK)
    found, at, in_masked = [], len(first), len(first)
    for number, piece in enumerate(pieces, 1):
        if plain.startswith(MASK + piece, at):
            end = at + len(MASK)
        else:
            end = len(plain) - len(piece) if number == len(pieces) else plain.find(piece, at + 1)
        if end <= at or not plain.startswith(piece, end):
            return None
        found.append(((at, end), (in_masked, in_masked + len(MASK))))
        at, in_masked = end + len(piece), in_masked + len(MASK) + len(piece)
    return found if plain.startswith(first) and at == len(plain) else None


def as_masked(annotation: Annotation, plain: str, masked: str) -> Annotation | None:
    """A mark that touches a secret grows to its whole mask. None if the marks cannot be placed."""
    return _across(annotation, hidden_in(plain, masked))


def as_plain(annotation: Annotation, plain: str, masked: str) -> Annotation | None:
    hidden = hidden_in(plain, masked)
    return _across(annotation, hidden and [(mask, secret) for secret, mask in hidden])


def _across(annotation: Annotation, stretches: list[tuple[Span, Span]] | None) -> Annotation | None:
    if stretches is None:
        return None if annotation.marks else annotation

    def moved(at: int, edge: int) -> int:
        shift = 0
        for (start, end), new in stretches:
            if start < at < end:
                return new[edge]
            shift = new[1] - end if end <= at else shift
        return at + shift

    marks = tuple(mark._replace(start=moved(mark.start, 0), end=moved(mark.end, 1)) for mark in annotation.marks)
    return None if any(a.end > b.start for a, b in pairwise(marks)) else annotation._replace(marks=marks)
