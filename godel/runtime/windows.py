"""From a text to the tokens that an encoder reads, to its end."""

from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

MAX_TOKENS = 128
"""In one window. Longer ones cost more for each token, and sentence encoders are seldom trained on them."""


def load_tokenizer(definition: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Tokens(NamedTuple):
    windows: list[list[int]]
    """One, or several of equal length. Each has the model's special tokens and its prefix."""
    own: slice
    """Those of a window that are the text's."""
    offsets: list[tuple[int, int]]
    """Where each of those stands in the text."""


class Windows:
    def __init__(self, definition: bytes, prefix: str | None, size: int | None) -> None:
        self.tokenizer, self._prefix, self._size = load_tokenizer(definition), prefix or "", size or MAX_TOKENS

    def of(self, text: str) -> list[list[int]]:
        ids = self.tokenizer.encode(self._prefix + text).ids
        return [ids or [0]] if len(ids) <= self._size else self.tokens(text).windows

    def tokens(self, text: str) -> Tokens:
        encoding, shift = self.tokenizer.encode(self._prefix + text), len(self._prefix)
        ids, offsets, prefix_end = encoding.ids, encoding.offsets, len(self._prefix.rstrip())
        own = [
            at
            for at, sequence in enumerate(encoding.sequence_ids)
            if sequence is not None and offsets[at][1] > prefix_end
        ]
        if not own:
            return Tokens([ids or [0]], slice(0, 1), [(0, 0)])
        before, body, after = ids[: own[0]], ids[own[0] : own[-1] + 1], ids[own[-1] + 1 :]
        count = -(-len(body) // (self._size - len(before) - len(after)))
        cuts = (len(body) * window // count for window in range(count + 1))
        return Tokens(
            [before + body[start:end] + after for start, end in pairwise(cuts)],
            slice(len(before), -len(after) or None),
            [(start - shift, end - shift) for start, end in offsets[own[0] : own[-1] + 1]],
        )
