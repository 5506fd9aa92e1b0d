"""Reasons not to act on a text, though it lies near a route's examples."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.decision import Reason
from godel.runtime.phrasing.prohibitions import prohibitions
from godel.sandbox.cues import words
from godel.texts import MAX_TEXT_LENGTH

_CHARACTERS_ALWAYS_READ = 600
_TIMES_THE_LONGEST_EXAMPLE = 1.5
# The request detector reads only English.
_QUESTION_IN_ANOTHER_LANGUAGE = re.compile(
    r"^\W?(?:warum|wieso|wer|wann|ist|sind|hast du|wurde|was passiert|pourquoi|qui a|por qué|quién)\b"
    r"|为什么|了吗|是不是|是否|谁|ทำไม|ใคร|หรือยัง|なぜ|ましたか",
    re.IGNORECASE,
)
_ONLY_A_THING = re.compile(
    r"(?:the|an?|der|die|das)(?: (?!(?:on|off|up|down|please|an|aus|auf|zu|bitte)\b)[^\W\d]+){1,3}\W*", re.IGNORECASE
)


class Caution(IntEnum):
    """Stored with out-of-fold decisions, by number."""

    NONE = 0
    FORBIDS = 1
    ONE_WORD = 2
    NOT_A_REQUEST = 3
    MAY_NOT_ASK = 4
    OPPOSITE = 5
    TOO_LONG = 6
    LANGUAGE = 7


class Effect(NamedTuple):
    reason: Reason
    """With `unsure` the route is still given, but is not ready. Any other withholds it."""
    why: str
    spares_read_only: bool = True


EFFECTS = {
    Caution.TOO_LONG: Effect("too_long", "it is far longer than any example", spares_read_only=False),
    Caution.LANGUAGE: Effect("language", "it is in a language that the router cannot read", spares_read_only=False),
    Caution.FORBIDS: Effect("forbidden", "it forbids something"),
    Caution.NOT_A_REQUEST: Effect("not_a_request", "it speaks of an action without asking for it"),
    Caution.MAY_NOT_ASK: Effect("unsure", "it may speak of an action without asking for it"),
    Caution.OPPOSITE: Effect("unsure", "its words may mean the opposite of the route, or another action"),
    Caution.ONE_WORD: Effect("unsure", "one word, or only the name of a thing, is too little to act on"),
}
"""The gravest first."""

# By a caution's number.
WITHHOLDS = np.array([one in EFFECTS and EFFECTS[one].reason != "unsure" for one in Caution])
SPARES_READ_ONLY = np.array([one not in EFFECTS or EFFECTS[one].spares_read_only for one in Caution])
_PLACES = np.array([[*EFFECTS, Caution.NONE].index(one) for one in Caution])


def gravest(cautions: Array, others: Array) -> Array:
    return np.where(_PLACES[others] < _PLACES[cautions], others, cautions).astype(np.uint8)


class Misgivings(NamedTuple):
    """One value a request."""

    caution: Array
    suspicion: Array
    """A further caution, which calibration lifts if it is weak."""
    doubt: Array
    """The strength of that suspicion."""

    @classmethod
    def certain(cls, cautions: Sequence[int]) -> "Misgivings":
        return cls(np.array(cautions, dtype=np.uint8), np.zeros(len(cautions), dtype=np.uint8), np.zeros(len(cautions)))


def _marks(text: str) -> list[tuple[Caution, str]]:
    marks = [(Caution.FORBIDS, one.word) for one in prohibitions(text)]
    if _QUESTION_IN_ANOTHER_LANGUAGE.search(text):
        marks.append((Caution.MAY_NOT_ASK, "?"))
    if " " not in text and len(alone := words(text)) == 1:
        marks.append((Caution.ONE_WORD, alone[0]))
    elif _ONLY_A_THING.fullmatch(text):
        marks.append((Caution.ONE_WORD, "the"))
    return marks


def _key(route: int, mark: tuple[Caution, str]) -> int:
    return crc32(f"{route} {mark[0].name} {mark[1]}".encode())


def fit_cautions(examples: Iterable[tuple[str, int]]) -> Arrays:
    """An example such as "don't ring", or "yes", shows that its route means those very words."""
    keys = {_key(route, mark) for text, route in examples for mark in _marks(text)}
    return {"cautions.lifted": np.array(sorted(keys), dtype=np.uint32)}


def fit_length(texts: Iterable[str]) -> Arrays:
    """In a text that is much longer than any example, the request drowns and something else gets the route."""
    longest = max(_CHARACTERS_ALWAYS_READ, _TIMES_THE_LONGEST_EXAMPLE * max(map(len, texts), default=0))
    return {"cautions.longest": np.array([longest], dtype=np.int64)}


class Cautions:
    """Those that need no part: the floor under every variant."""

    def __init__(self, weights: Arrays) -> None:
        self._lifted = set(weights["cautions.lifted"].tolist())
        self._longest = int(weights.get("cautions.longest", [MAX_TEXT_LENGTH])[0])

    def against(self, text: str, route: int) -> Caution:
        """Of those that its words call for."""
        return next((mark[0] for mark in _marks(text) if _key(route, mark) not in self._lifted), Caution.NONE)

    def worth_reading(self, text: str) -> str:
        """One that is too long is refused as soon as that shows."""
        return text[: self._longest + 1]

    def is_too_long(self, text: str) -> bool:
        return len(text) > self._longest

    def of(self, text: str, route: int) -> Caution:
        return Caution.TOO_LONG if self.is_too_long(text) else self.against(text, route)
