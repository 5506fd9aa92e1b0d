"""Texts with no letter or digit, such as an emoji. An encoder cannot tell them apart, so they are matched exactly."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from godel.arrays import Arrays


def is_wordless(text: str) -> bool:
    return not any(map(str.isalnum, text))


def _key(text: str) -> int:
    """Repeats, skin tones and marks make no other text of an emoji."""
    pictures = {character for character in text if unicodedata.category(character) == "So"}
    return crc32("".join(sorted(pictures or set(text))).encode())


def fit_symbols(examples: Iterable[tuple[str, int]]) -> Arrays:
    """From texts with their columns. One that has several routes gets none."""
    columns = defaultdict(set)
    for text, column in examples:
        if is_wordless(text):
            columns[_key(text)].add(column)
    pairs = sorted((key, *own) for key, own in columns.items() if len(own) == 1)
    return {"symbols": np.array(pairs, dtype=np.int64).reshape(-1, 2)}


class Symbols:
    def __init__(self, weights: Arrays) -> None:
        self._columns: dict[int, int] = dict(weights["symbols"].tolist()) if "symbols" in weights else {}

    def column(self, text: str) -> int | None:
        return self._columns.get(_key(text))
