"""The stages of one fit, and what they make of requests before calibration."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.cautions import Cautions
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import Recipe
from godel.runtime.route import NO_ROUTE
from godel.runtime.stage import Batch, Opinions, stage_of


class Signals(NamedTuple):
    """One value a request. All that confidence and abstention are computed from."""

    best: Array
    """A route id."""
    probability: Array
    nearness: Array
    """The cosine to the nearest prototype of `best`."""
    fits: Array
    """False where *none* outvotes `best`, or the request has no letter or digit."""
    agreed: Array
    """1 or 0 where the rule says whether it is confident, -1 where it leaves that to calibration."""
    caution: Array
    """A `Caution` against taking the request for `best`, or 0."""

    @property
    def scope(self) -> Array:
        """High for requests in scope. A probability alone is high for anything, if routes are few."""
        scope: Array = self.probability * self.nearness * self.fits
        return scope

    def take(self, rows: Array) -> "Signals":
        return Signals(*(column[rows] for column in self))


class Council:
    def __init__(self, recipe: Recipe, stages: Iterable[str], weights: Arrays) -> None:
        self.weights, self.routes = weights, weights["routes"]
        self.real_routes: Array = self.routes != NO_ROUTE
        self.cautions, self._prototypes = Cautions(weights), Prototypes(weights)
        in_order = sorted(map(stage_of, stages), key=lambda stage: stage.place)
        self.stages = {stage.kind: stage(recipe[stage.kind], weights, self._prototypes) for stage in in_order}

    def batch(self, texts: Sequence[str], readings: Arrays, allowed: Array | None = None) -> Batch:
        """Without `allowed`, every route is on offer."""
        return Batch(texts, self.real_routes if allowed is None else allowed, self.stages, readings)

    def opinions(self, batch: Batch) -> Opinions:
        return {name: one for stage in reversed(self.stages.values()) for name, one in stage.opine(batch).items()}

    def weigh(self, batch: Batch, opinions: Opinions | None = None) -> tuple[Signals, Array]:
        """Also returns the rule's scores."""
        opinions, ruling = opinions or self.opinions(batch), None
        for stage in self.stages.values():
            ruling = stage.rule(batch, opinions, ruling)
        assert ruling is not None, "a recipe needs a rule"
        scores, winner, agreed = ruling
        best, top = self.routes[winner], scores[np.arange(len(winner)), winner]
        fits = np.array([any(map(str.isalnum, text)) for text in batch.texts])
        if not self.real_routes[0]:
            fits &= top >= scores[:, 0]
        agreement = np.full(len(winner), -1) if agreed is None else agreed.astype(int)
        caution = np.array(list(map(self.cautions.against, batch.texts, best.tolist())), dtype=np.uint8)
        nearness = self._prototypes.nearness(batch.vectors, winner)
        return Signals(best, np.exp(top), nearness, fits, agreement, caution), scores
