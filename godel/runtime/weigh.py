"""The choice of a route. The judges score the same steps out of fold.

Council.weigh  ->  Calibration.lean  ->  Terms.apply
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.runtime.calibration import Leaning
from godel.runtime.cautions import Caution
from godel.runtime.council import Signals
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE
from godel.runtime.stage import Batch
from godel.runtime.terms import Answers, Terms


class Choice(NamedTuple):
    """One row of `Answers`."""

    best: int
    route: int
    confidence: float
    confident: bool
    in_scope: bool
    caution: int
    fit: float = 0.0

    @classmethod
    def certain(cls, route: int) -> "Choice":
        return cls(route, route, 1.0, True, True, Caution.NONE, math.inf)


class Weighed(NamedTuple):
    """Each step's result for a batch, exact answers aside."""

    batch: Batch
    signals: Signals
    scores: Array
    leaning: Leaning
    answers: Answers
    on_offer: Array
    """The id of each column's route now, or 0."""

    def ranking(self, count: int | None = None) -> list[dict[int, float]]:
        """For each request, up to `count` routes on offer with their probabilities: `best`, then the likeliest."""
        choices = np.flatnonzero(self.on_offer)
        leaders = choices[np.argsort(-self.scores[:, choices], axis=1, kind="stable")[:, :count]]
        chances = np.exp(self.scores[np.arange(len(leaders))[:, None], leaders]).tolist()
        rankings = []
        for best, routes, row in zip(self.answers.best.tolist(), self.on_offer[leaders].tolist(), chances, strict=True):
            rankings.append(ranking := {best: 0.0})
            for route, chance in zip(routes, row, strict=True):
                ranking[route] = ranking.get(route, 0.0) + chance
        return rankings


def weigh(model: Model, terms: Terms, texts: Sequence[str], vectors: Array | None = None) -> Weighed:
    """For tidy texts. Their `vectors` spare the encoder."""
    council, on_offer = model.council, terms.current(model.council.routes)
    batch = council.batch(texts, {} if vectors is None else {"encoder": vectors}, on_offer != NO_ROUTE)
    signals, scores = council.weigh(batch)
    signals.caution[[model.cannot_read(text) for text in texts]] = Caution.LANGUAGE
    leaning = model.calibration.lean(signals)
    return Weighed(batch, signals, scores, leaning, terms.apply(leaning), on_offer)
