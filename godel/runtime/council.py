"""The fitted cores, and what they and the rule make of requests before calibration."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays, log_softmax
from godel.runtime.counters import Counter
from godel.runtime.decision import NO_ROUTE
from godel.runtime.recipe import Recipe
from godel.runtime.rules import NO_VOTE, RULES, Opinions, consult

_LOGITS_PER_COSINE = 15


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

    @property
    def scope(self) -> Array:
        """High for requests in scope. A probability alone is high for anything, if routes are few."""
        scope: Array = self.probability * self.nearness * self.fits
        return scope

    def take(self, rows: Array) -> "Signals":
        return Signals(*(column[rows] for column in self))


class Council:
    def __init__(self, weights: Arrays, recipe: Recipe) -> None:
        self.routes = weights["routes"]
        self.real_routes: Array = self.routes != NO_ROUTE
        self._recipe = recipe
        probe = weights["probe"]
        if "adapter.scales" in weights:
            probe = probe * weights["adapter.scales"] + weights["adapter.down"] @ weights["adapter.up"]
        self._slopes, self._bias = probe[:-1], probe[-1]
        self._counters = Counter("word", weights), Counter("trigram", weights)
        prototypes = weights["prototypes"].astype(np.float32)
        counts = weights["prototype_counts"]
        starts = np.cumsum(counts) - counts
        self._all_prototypes, self._prototypes = prototypes, np.split(prototypes, starts[1:])
        self._has_prototypes, self._starts = counts > 0, starts[counts > 0]
        self.size: int = probe.nbytes + prototypes.nbytes + sum(counter.size for counter in self._counters)

    def opinions(self, texts: Sequence[str], vectors: Array) -> Opinions:
        # A stack of one-row products: a matrix product would round differently with the batch's size.
        logits = (vectors[:, None, :] @ self._slopes)[:, 0] + self._bias
        if share := self._recipe.nearness_share:
            logits = (1 - share) * logits + share * _LOGITS_PER_COSINE * self._nearness(vectors)
        return Opinions(log_softmax(logits), *(counter.log_probabilities(texts) for counter in self._counters))

    def signals(self, texts: Sequence[str], vectors: Array) -> Signals:
        """With every route on offer."""
        return self.decide(texts, vectors, self.opinions(texts, vectors), self.real_routes)[0]

    def decide(
        self, texts: Sequence[str], vectors: Array, opinions: Opinions, allowed: Array, votes: Array | None = None
    ) -> tuple[Signals, Array]:
        """Also returns the rule's scores. `allowed` marks columns, for all requests or for each."""
        ruling = RULES[self._recipe.rule](opinions, self._recipe, allowed)
        scores, winner, agreed = ruling if votes is None or votes.max() == NO_VOTE else consult(ruling, votes)
        top = scores[np.arange(len(winner)), winner]
        fits = np.array([any(map(str.isalnum, text)) for text in texts])
        if not self.real_routes[0]:
            fits &= top >= scores[:, 0]
        nearness = [(self._prototypes[at] @ vector).max(initial=0) for at, vector in zip(winner, vectors, strict=True)]
        agreement = np.full(len(winner), -1) if agreed is None else agreed.astype(int)
        return Signals(self.routes[winner], np.exp(top), np.array(nearness), fits, agreement), scores

    def _nearness(self, vectors: Array) -> Array:
        """To every route."""
        nearness = np.zeros((len(vectors), len(self.routes)), dtype=np.float32)
        nearest = [np.maximum.reduceat(self._all_prototypes @ vector, self._starts) for vector in vectors]
        nearness[:, self._has_prototypes] = nearest
        return nearness
