"""The word counter and the trigram counter: naive Bayes on hashed features, so no artefact holds a word."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from godel.arrays import Array, Arrays, log_softmax
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Opinions, Stage
from godel.sandbox.cues import words

_SMOOTHING = 0.1
_LONGEST_CACHED = 60

Features = Callable[[str], set[int]]


def word_features(text: str) -> set[int]:
    return {crc32(word.encode()) for word in words(text)}


def trigram_features(text: str) -> set[int]:
    # In a script without spaces, a "word" is the whole text.
    runs = text.casefold().split()
    return set().union(*((_cached_trigrams if len(run) <= _LONGEST_CACHED else _trigrams)(run) for run in runs))


def _trigrams(word: str) -> tuple[int, ...]:
    padded = f" {word} "
    return tuple(crc32(padded[start : start + 3].encode()) for start in range(len(padded) - 2))


_cached_trigrams = lru_cache(maxsize=2**15)(_trigrams)

COUNTERS: dict[str, Features] = {"word": word_features, "trigram": trigram_features}


class _Counter:
    def __init__(self, name: str, weights: Arrays) -> None:
        self._features = COUNTERS[name]
        keys, routes = weights[f"{name}.keys"], len(weights["routes"])
        self._row_of = {key: row for row, key in enumerate(keys.tolist())}
        counts = np.zeros((len(keys), routes), dtype=np.float32)
        counts.flat[weights[f"{name}.cells"]] = weights[f"{name}.counts"]
        counts += _SMOOTHING
        counts /= counts.sum(axis=0)
        self._table = np.log(counts, out=counts)

    def log_probabilities(self, texts: Sequence[str]) -> Array:
        return log_softmax(np.array([self._score(text) for text in texts]))

    def _score(self, text: str) -> Array:
        row_of = self._row_of
        rows = sorted([row_of[key] for key in self._features(text) if key in row_of])
        score: Array = self._table.take(rows, axis=0).sum(axis=0)
        return score


class CountersStage(Stage):
    kind = "counters"

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._counters = {name: _Counter(name, weights) for name in COUNTERS}

    def opine(self, batch: Batch) -> Opinions:
        return {name: counter.log_probabilities(batch.texts) for name, counter in self._counters.items()}
