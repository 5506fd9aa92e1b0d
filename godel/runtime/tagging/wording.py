"""A text's wording: its words outside the marks. An encoder takes "add … to my playlist" for something far from its
route if the song is an odd one, but the wording is still familiar."""

from collections.abc import Container, Iterable
from itertools import pairwise
from zlib import crc32

from godel.runtime.arguments.marks import Mark
from godel.runtime.tagging.pieces import pieces_of


def wording_keys(text: str, marks: Iterable[Mark], column: int) -> list[int]:
    """One for each pair of neighbours. A mark counts as one word, whatever it holds."""
    pieces, words, done = pieces_of(text), [""], 0
    for mark in marks:
        run = pieces.covering(mark.start, mark.end)
        words += *pieces.letters[done : run.start], f"{{{mark.name}}}"
        done = run.stop
    words += *pieces.letters[done:], ""
    return [crc32(f"{first} {second}".lower().encode(), column) for first, second in pairwise(words)]


def familiarity(text: str, marks: Iterable[Mark], column: int, seen: Container[int]) -> float:
    """From 0 to 1."""
    keys = wording_keys(text, marks, column)
    return (sum(key in seen for key in keys) / len(keys)) ** 2
