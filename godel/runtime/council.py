"""The stages of one fit, and what they make of requests before calibration."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.arguments.draft import Draft
from godel.runtime.cautions import Caution, Cautions, Misgivings
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import Recipe
from godel.runtime.route import NO_ROUTE
from godel.runtime.stage import Batch, Opinions, stage_of
from godel.runtime.symbols import Symbols, is_wordless


class Signals(NamedTuple):
    """One value a request. All that confidence and abstention are computed from."""

    best: Array
    """A route id."""
    probability: Array
    nearness: Array
    """The cosine to the nearest prototype of `best`, and what stages add to that."""
    fits: Array
    """False where *none* outvotes `best`, or the request has no letter or digit and is no example."""
    agreed: Array
    """1 or 0 where the rule says whether it is confident, -1 where it leaves that to calibration."""
    caution: Array
    suspicion: Array
    doubt: Array
    """These three are the `Misgivings` against taking the request for `best`."""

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
        self.column_of = {route: column for column, route in enumerate(self.routes.tolist())}
        self.real_routes: Array = self.routes != NO_ROUTE
        self.cautions, self._prototypes, self._symbols = Cautions(weights), Prototypes(weights), Symbols(weights)
        in_order = sorted(map(stage_of, stages), key=lambda stage: stage.place)
        self.stages = {stage.kind: stage(recipe[stage.kind], weights, self._prototypes) for stage in in_order}

    def batch(self, texts: Sequence[str], readings: Arrays, allowed: Array | None = None) -> Batch:
        """Without `allowed`, every route is on offer."""
        return Batch(texts, self.real_routes if allowed is None else allowed, self.stages, readings)

    def opinions(self, batch: Batch) -> Opinions:
        return {name: one for stage in reversed(self.stages.values()) for name, one in stage.opine(batch).items()}

    def weigh(self, batch: Batch, opinions: Opinions | None = None, *, cautious: bool = True) -> tuple[Signals, Array]:
        """Also returns the rule's scores. Unless `cautious`, it spares the work of looking for cautions."""
        opinions, ruling = opinions or self.opinions(batch), None
        for stage in self.stages.values():
            ruling = stage.rule(batch, opinions, ruling)
        assert ruling is not None, "a recipe needs a rule"
        scores, winner, agreed = ruling
        top, nearness = scores[np.arange(len(winner)), winner], self._prototypes.nearness(batch.vectors, winner)
        for stage in self.stages.values():
            nearness = stage.nearness(batch, winner, nearness)
        fits = np.full(len(winner), True) if self.real_routes[0] else top >= scores[:, 0]
        agreement = np.full(len(winner), -1) if agreed is None else agreed.astype(int)
        for row in [row for row, text in enumerate(batch.texts) if is_wordless(text)]:
            column = self._symbols.column(batch.texts[row])
            fits[row] = column is not None and np.broadcast_to(batch.allowed, scores.shape)[row, column]
            if fits[row]:
                winner[row], top[row], nearness[row], agreement[row] = column, 0, 1, 1
        found = self._misgivings(batch, winner) if cautious else Misgivings.certain([Caution.NONE] * len(winner))
        return Signals(self.routes[winner], np.exp(top), nearness, fits, agreement, *found), scores

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        for stage in self.stages.values():
            draft = stage.fill(draft, batch, row)
        return draft

    def _misgivings(self, batch: Batch, winner: Array) -> Misgivings:
        found = Misgivings.certain(list(map(self.cautions.of, batch.texts, self.routes[winner].tolist())))
        for stage in self.stages.values():
            found = stage.caution(batch, winner, found)
        return found
