"""Which runs of words can be left out of a command without changing it."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

_LONGEST_PHRASE = 7


class Kind(IntEnum):
    """Of a phrase. A run is of the highest kind that it holds."""

    JOINING = 0
    IDLE = 1
    POLITE = 2


class Run(NamedTuple):
    strange: int
    """How many of its words are in no phrase."""
    kind: Kind


class Courtesies:
    def __init__(self, languages: Iterable[str], skip_words: Iterable[str]) -> None:
        tables = tomllib.loads(Path(__file__).with_name("courtesies.toml").read_text(encoding="utf-8"))
        self.skipped = {" ".join(phrase.split()) for phrase in skip_words} - {""}
        self._kinds = dict.fromkeys(self.skipped, Kind.IDLE)
        for language in languages:
            for kind, phrases in tables.get(re.split("[-_]", language.lower())[0], {}).items():
                for phrase in re.split(r",\s*", phrases):
                    self._kinds[phrase] = max(Kind[kind.upper()], self._kinds.get(phrase, Kind.JOINING))

    def are_all(self, words: Sequence[str]) -> bool:
        return not words or not list(self.runs(words))[-1].strange

    def runs(self, words: Sequence[str]) -> Iterator[Run]:
        """The first word, the first two, and so on."""
        best = [Run(0, Kind.JOINING)]
        for end in range(1, len(words) + 1):
            ways = [Run(best[-1].strange + 1, best[-1].kind)]
            for start in range(max(end - _LONGEST_PHRASE, 0), end):
                if (kind := self._kinds.get(" ".join(words[start:end]))) is not None:
                    ways.append(Run(best[start].strange, max(kind, best[start].kind)))
            best.append(min(ways, key=lambda run: (run.strange, -run.kind)))
            yield best[-1]
