"""The pieces of a text that get a tag each, and the encoder's states for them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from godel.arrays import Array
from godel.runtime.arguments.words import UNSPACED

# Finer than words, since "5pm" and "50%" hold a number. An emoji is one piece, however it is composed.
_PIECE = regex.compile(rf"(?:[\p{{L}}--[{UNSPACED}]]\p{{M}}*)+|\d+(?!\p{{M}})|(?! )\X", regex.V1)
_STEPS_IN_A_DEVIATION = 24


class Pieces(NamedTuple):
    letters: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]

    def covering(self, start: int, end: int) -> range:
        """The pieces that these characters touch."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))


@lru_cache(maxsize=256)  # The encoder and the tagger ask for those of the same requests.
def pieces_of(text: str) -> Pieces:
    found = [(piece[0], *piece.span()) for piece in _PIECE.finditer(text)]
    return Pieces(*zip(*found, strict=True)) if found else Pieces((), (), ())


def outer_tokens(text: str, offsets: Sequence[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Each piece's first token, and each one's last. `offsets` are those of the tokens."""
    pieces, (starts, ends) = pieces_of(text), zip(*offsets, strict=True)
    if (starts, ends) == pieces[1:]:
        return (each := list(range(len(starts)))), each
    first = [min(bisect_right(ends, start), len(ends) - 1) for start in pieces.starts]
    return first, [max(bisect_left(starts, end) - 1, 0) for end in pieces.ends]


def piece_states(text: str, offsets: Sequence[tuple[int, int]], states: Array) -> Array:
    """A row of 8-bit numbers for each piece, from its first and last token. `states` is by token, layer and channel."""
    first, last = outer_tokens(text, offsets)
    both = states.take(first, axis=0)
    if last != first:
        both += states.take(last, axis=0)
    deviations = np.sqrt(np.einsum("plc,plc->pl", both, both) / both.shape[2])
    both *= (_STEPS_IN_A_DEVIATION / (deviations + 1e-6))[..., None]
    rounded: Array = np.rint(np.maximum(np.minimum(both, 127, out=both), -127, out=both), out=both).astype(np.int8)
    return rounded.reshape(len(first), states.shape[1] * states.shape[2])
