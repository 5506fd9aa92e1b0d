"""An opinion from words and pairs of words. Where requests hold names and titles, those sway an encoder more than
the few words that tell the route."""

from itertools import pairwise
from zlib import crc32

import numpy as np

from godel.arrays import Array, Arrays, log_softmax
from godel.runtime.keyed_rows import KeyedRows
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings
from godel.runtime.stage import Batch, Opinions, Ruling, Stage
from godel.sandbox.cues import words

# Without this, the rule's scores and this opinion together would be too sure of unrelated talk.
_DISCOUNT = 0.2


def pair_keys(text: str) -> set[int]:
    found = words(text)
    return {crc32(one.encode()) for one in (*found, *map(" ".join, pairwise(("", *found, ""))))}


class PairsStage(Stage):
    kind, place = "pairs", 20

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self._table, self._sway = (
            KeyedRows(weights["pairs.keys"], weights["pairs.table"]),
            float(weights["pairs.sway"][0]),
        )

    def opine(self, batch: Batch) -> Opinions:
        return {self.kind: log_softmax(np.array([self._score(text) for text in batch.texts]))}

    def rule(self, batch: Batch, opinions: Opinions, so_far: Ruling | None) -> Ruling | None:
        if so_far is None or so_far.agreed is not None:  # A rule that counts votes has no room for another.
            return so_far
        scores = log_softmax((1 - _DISCOUNT * self._sway) * (so_far.scores + self._sway * opinions[self.kind]))
        return Ruling(scores, batch.choice(scores))

    def _score(self, text: str) -> Array:
        keys = sorted(pair_keys(text))
        score: Array = self._table.rows(keys).sum(axis=0) / len(keys) ** 0.5
        return score
