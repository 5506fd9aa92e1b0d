"""The words of a text with their places, as values are matched by them."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# In scripts without spaces each letter is a word, and so is any symbol. A hyphen or an underscore is a space.
_WORD = regex.compile(rf"[[\w]--[_{UNSPACED}]]+|[^\s_\-]\p{{M}}*", regex.V1)


class Words(NamedTuple):
    keys: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]


@lru_cache(maxsize=8)  # Each list of values asks for those of the same request.
def words_of(text: str) -> Words:
    found = [(_folded(word[0]), *word.span()) for word in _WORD.finditer(text)]
    return Words(*zip(*found, strict=True)) if found else Words((), (), ())


def key_of(spelling: str) -> str:
    """Equal for spellings with the same words, in any case."""
    if spelling.isascii() and spelling.replace(" ", "").isalnum():
        return " ".join(spelling.lower().split())
    return " ".join(map(_folded, _WORD.findall(spelling)))


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.casefold()).replace("\u2019", "'").replace("i\u0307", "i")
