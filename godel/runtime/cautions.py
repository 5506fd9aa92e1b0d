"""Requests that an encoder takes for the command that they forbid, or that say too little to act on."""

import re
from collections.abc import Iterable
from enum import IntEnum
from zlib import crc32

import numpy as np

from godel.arrays import Arrays
from godel.sandbox.cues import negated, words

_FORBIDDING = (
    r"(?:^|[,;:.!?-] ?|\bplease )(?:(?:just|now|actually|wait|no|but|and) )?(?:do not|don'?t|never)",
    r"^i (?:do not|don'?t|never) (?:want|need) to",
    r"\bno need to",
    r"(?:do not|don'?t|never) (?:want|need) you to",
    r"\b(?:remember|sure|careful|said|you) not to",
    r"\byou (?:should|must) ?n[o']?t",
)
# "Don't forget to" asks for it, "don't you" is a question, and "don't know my PIN" has only lost its subject.
_NO_COMMAND = "forget|let me forget|hesitate|mind|you|i|we|they|know|seen?|have|want|understand|remember|recogni[sz]e"
_PROHIBITION = re.compile(
    rf"(?:{'|'.join(_FORBIDDING)})(?: (?:ever|please|really|even|just))*+ (?!(?:{_NO_COMMAND})\b)(\w+)"
    r"|(?:不要|不用|不许|(?<![区识特告分性类级])别|勿)(\w)"
)


class Caution(IntEnum):
    """Stored with out-of-fold decisions, by number."""

    NONE = 0
    FORBIDS = 1
    ONE_WORD = 2


def _marks(text: str) -> list[tuple[Caution, str]]:
    forbidden = _PROHIBITION.finditer(text.casefold().replace("\u2019", "'")) if negated(text) else ()
    marks = [(Caution.FORBIDS, found[1] or found[2]) for found in forbidden]
    if " " not in text and len(alone := words(text)) == 1:
        marks.append((Caution.ONE_WORD, alone[0]))
    return marks


def _key(route: int, mark: tuple[Caution, str]) -> int:
    return crc32(f"{route} {mark[0].name} {mark[1]}".encode())


def fit_cautions(examples: Iterable[tuple[str, int]]) -> Arrays:
    """An example such as "do not disturb", or "yes", shows that its route means those very words."""
    keys = {_key(route, mark) for text, route in examples for mark in _marks(text)}
    return {"cautions.lifted": np.array(sorted(keys), dtype=np.uint32)}


class Cautions:
    def __init__(self, weights: Arrays) -> None:
        self._lifted = set(weights["cautions.lifted"].tolist())

    def against(self, text: str, route: int) -> Caution:
        return next((mark[0] for mark in _marks(text) if _key(route, mark) not in self._lifted), Caution.NONE)
