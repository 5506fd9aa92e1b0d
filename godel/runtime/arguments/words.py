"""The words of a text with their places, as values are matched by them."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import regex

from godel.runtime.arguments.marks import Mark

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# In scripts without spaces each letter is a word, and so is any symbol. A hyphen or an underscore is a space.
_WORD = regex.compile(rf"[[\w]--[_{UNSPACED}]]+|[^\s_\-]\p{{M}}*", regex.V1)
_LONGEST_STRETCH = 12
T = TypeVar("T")


class Words(NamedTuple):
    keys: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]


@lru_cache(maxsize=8)  # Each list of values asks for those of the same request.
def words_of(text: str) -> Words:
    found = [(_folded(word[0]), *word.span()) for word in _WORD.finditer(text)]
    return Words(*zip(*found, strict=True)) if found else Words((), (), ())


def keys_outside(text: str, marks: Sequence[Mark]) -> list[str]:
    keys, starts, _ = words_of(text)
    return [key for key, at in zip(keys, starts, strict=True) if not any(one.start <= at < one.end for one in marks)]


def key_of(spelling: str) -> str:
    """Equal for spellings with the same words, in any case."""
    if spelling.isascii() and spelling.replace(" ", "").isalnum():
        return " ".join(spelling.lower().split())
    return " ".join(map(_folded, _WORD.findall(spelling)))


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.casefold()).replace("\u2019", "'").replace("i\u0307", "i")


def stretches(
    text: str, may_belong: Callable[[str], bool], read: Callable[[str], T | None]
) -> list[tuple[int, int, T]]:
    """The longest runs of words that `read` makes something of, in order. Their words all pass `may_belong`."""
    keys, starts, ends = words_of(text)
    belongs, found, first = [may_belong(key) for key in keys], [], 0
    while first < len(keys):
        end = first
        while end < min(len(keys), first + _LONGEST_STRETCH) and belongs[end]:
            end += 1
        for last in range(end - 1, first - 1, -1):
            start, stop = starts[first], ends[last]
            if keys[first][0].isalnum() and keys[last][0].isalnum() and (value := read(text[start:stop])) is not None:
                found.append((start, stop, value))
                first = last
                break
        first += 1
    return found
