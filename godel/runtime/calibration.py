"""From signals to an answer: how sure it is, and whether any route fits."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.council import Signals
from godel.runtime.decision import NO_ROUTE

CONFIDENT_FROM = 0.9


class Answers(NamedTuple):
    best: Array
    confidence: Array
    accepted: Array
    confident: Array
    nearness: Array
    near: Array
    """Close enough to an example to be in scope, whether or not its route is clear."""

    @property
    def route(self) -> Array:
        return np.where(self.accepted, self.best, NO_ROUTE)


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

    @classmethod
    def from_weights(cls, weights: Arrays) -> Self:
        return cls(*(weights[f"calibration.{name}"] for name in cls.__dataclass_fields__))

    def as_weights(self) -> Arrays:
        return {f"calibration.{name}": array for name, array in vars(self).items()}

    def least_confidence(self, target_precision: float | None) -> float:
        if target_precision is None:
            return 0.0
        cutoffs, precisions = self.precisions.T
        # With too few examples to show the target, each answer must reach it by itself.
        return float(cutoffs[precisions >= target_precision].min(initial=target_precision))

    def answer(self, signals: Signals, least_confidence: float = 0.0) -> Answers:
        confidence = 1 / (1 + np.exp(-(confidence_features(signals) * self.coefficients).sum(axis=1)))
        accepted = signals.fits & (signals.scope >= self.threshold) & (confidence >= least_confidence)
        sure = np.where(signals.agreed < 0, confidence >= CONFIDENT_FROM, signals.agreed == 1)
        near = signals.nearness**2 >= self.threshold
        return Answers(signals.best, confidence, accepted, accepted & sure, signals.nearness, near)
