"""Whether an English encoder suits a corpus."""

import re
from collections.abc import Sequence

from godel.runtime.windows import load_tokenizer

_TEXTS_SAMPLED = 200
_SHARE_OF_WHOLE_WORDS = 0.7


def looks_english(tokenizer: bytes, texts: Sequence[str]) -> bool:
    """An English vocabulary holds most English words whole, and splits those of other languages."""
    sample = texts[:: max(1, len(texts) // _TEXTS_SAMPLED)]
    words = [word for text in sample for word in re.findall(r"[^\W\d_]{3,}", text[:300].lower())]
    encode = load_tokenizer(tokenizer).encode
    whole = sum(word.isascii() and len(encode(word, add_special_tokens=False)) == 1 for word in words)
    return whole >= _SHARE_OF_WHOLE_WORDS * len(words)
