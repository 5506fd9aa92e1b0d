"""From signals to an answer: how sure it is, and whether any route fits."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from godel.arrays import Array, Arrays, with_prefix
from godel.runtime.cautions import Caution, gravest
from godel.runtime.council import Signals

CONFIDENT_FROM = 0.9


class Leaning(NamedTuple):
    """One value a request: what a fitted router makes of it, before the user's terms."""

    best: Array
    confidence: Array
    in_scope: Array
    sure: Array
    assurance: Array
    """The highest target precision at which it is still answered."""
    caution: Array


def confidence_features(signals: Signals) -> Array:
    probability = np.clip(signals.probability.astype(np.float64), 1e-6, 1 - 1e-6)
    odds = np.log(probability / (1 - probability))
    return np.array([np.ones_like(odds), odds, signals.nearness, signals.agreed == 1]).T


@dataclass(frozen=True)
class Calibration:
    coefficients: Array
    threshold: Array
    """One value: the least scope score that gets a route."""
    precisions: Array
    """Pairs: a least confidence, and how often the answers above it were right out of fold."""
    tolerance: Array = field(default_factory=lambda: np.zeros(1))
    """One value. A suspicion with less doubt than this withholds no route, and one with half as much is lifted."""

    @classmethod
    def from_weights(cls, weights: Arrays) -> Self:
        return cls(**with_prefix(weights, "calibration."))

    def as_weights(self) -> Arrays:
        return {f"calibration.{name}": array for name, array in vars(self).items()}

    @cached_property
    def _assurances(self) -> tuple[Array, Array]:
        """Rising confidences, and the best precision that was shown at or below each."""
        cutoffs, precisions = np.vstack([[0, 0], self.precisions]).T
        order = np.argsort(cutoffs, kind="stable")
        return cutoffs[order], np.maximum.accumulate(precisions[order])

    def lean(self, signals: Signals) -> Leaning:
        confidence = 1 / (1 + np.exp(-(confidence_features(signals) * self.coefficients).sum(axis=1)))
        in_scope = signals.fits & (signals.scope >= self.threshold)
        sure = np.where(signals.agreed < 0, confidence >= CONFIDENT_FROM, signals.agreed == 1)
        cutoffs, shown = self._assurances
        # With too few examples to show a target, each answer must reach it by itself.
        assurance = np.maximum(confidence, shown[cutoffs.searchsorted(confidence, side="right") - 1])
        return Leaning(signals.best, confidence, in_scope, sure, assurance, self._caution(signals))

    def _caution(self, signals: Signals) -> Array:
        if not signals.suspicion.any():
            return signals.caution
        tolerated = Caution.MAY_NOT_ASK * (signals.doubt > self.tolerance / 2)
        return gravest(signals.caution, np.where(signals.doubt > self.tolerance, signals.suspicion, tolerated))
