"""Which known spellings a mistyped one may mean."""

import re
from collections.abc import Iterable
from functools import cached_property

_MOST_EDITS = 2
_SHORT_WORD = 5
_DIGITS = re.compile(r"\d+")


class NearSpellings:
    def __init__(self, keys: Iterable[str]) -> None:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        self._keys, self._extract, self._distance = list(keys), extract, OSA.distance

    def of(self, key: str) -> list[str]:
        """The nearest first, and then any that is hardly further. Empty if none is a slip away."""
        digits = _DIGITS.findall(key)
        near = [one for one in self._within(key, self._keys, _MOST_EDITS) if _DIGITS.findall(one[0]) == digits]
        if not any(edits == near[0][1] and _is_slip(key, one, edits) for one, edits in near):
            return []
        return [one for one, _ in near]

    def words_like(self, word: str) -> list[str]:
        return [one for one, edits in self._within(word, self._words, 1) if edits] if len(word) > 2 else []

    @cached_property
    def _words(self) -> list[str]:
        return sorted({word for key in self._keys for word in key.split() if len(word) > 2})

    def _within(self, key: str, choices: list[str], edits: int) -> list[tuple[str, int]]:
        found = self._extract(key, choices, scorer=self._distance, score_cutoff=edits, limit=None)
        return [(one, int(distance)) for one, distance, _ in found]


def _is_slip(typed: str, known: str, edits: int) -> bool:
    """One letter makes another short word: the wall is no hall, Maria no Mario, and "tv a" no "tv b"."""
    if edits > min(len(known) // 4, _MOST_EDITS):
        return False
    ours, theirs = typed.split(), known.split()
    if len(ours) != len(theirs):
        return typed.replace(" ", "") == known.replace(" ", "")
    for word, other in zip(ours, theirs, strict=True):
        if sorted(word) == sorted(other) or len(other) > _SHORT_WORD + 2 * (edits - 1):
            continue
        is_replaced = len(word) == len(other)
        if edits > 1 or len(other) < 3 or (is_replaced and (len(ours) == 1 or len(word) < 4 or word[0] != other[0])):
            return False
    return True
