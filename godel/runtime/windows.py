"""From a text to the tokens that an encoder reads, to its end."""

from itertools import pairwise

from tokenizers import Tokenizer

MAX_TOKENS = 128
"""In one window. Longer ones cost more for each token, and sentence encoders are seldom trained on them."""


def load_tokenizer(definition: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Windows:
    def __init__(self, definition: bytes, prefix: str | None, size: int | None) -> None:
        self.tokenizer, self._prefix, self._size = load_tokenizer(definition), prefix or "", size or MAX_TOKENS

    def of(self, text: str) -> list[list[int]]:
        """One window, or several of equal length. Each has the model's special tokens and its prefix."""
        encoding = self.tokenizer.encode(self._prefix + text)
        ids = encoding.ids
        if len(ids) <= self._size:
            return [ids or [0]]
        prefix_end, tokens = len(self._prefix.rstrip()), zip(encoding.sequence_ids, encoding.offsets, strict=True)
        own = [at for at, (sequence, (_, end)) in enumerate(tokens) if sequence is not None and end > prefix_end]
        before, body, after = ids[: own[0]], ids[own[0] : own[-1] + 1], ids[own[-1] + 1 :]
        count = -(-len(body) // (self._size - len(before) - len(after)))
        cuts = (len(body) * window // count for window in range(count + 1))
        return [before + body[start:end] + after for start, end in pairwise(cuts)]
