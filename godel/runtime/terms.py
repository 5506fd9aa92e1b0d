"""The user's terms: what shapes an answer at once, with no refit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from godel.arrays import Array
from godel.runtime.cautions import Caution
from godel.runtime.route import NO_ROUTE, Route

if TYPE_CHECKING:
    from godel.runtime.calibration import Leaning

_MOST_CONFIDENCE_UNDER_CAUTION = 0.5


class Answers(NamedTuple):
    """One value a request: the decisions that users get, by route id."""

    best: Array
    route: Array
    confidence: Array
    ready: Array
    in_scope: Array
    caution: Array
    """Only where it applies."""


@dataclass(frozen=True)
class Terms:
    routes: Mapping[int, Route]
    """Those on offer. A route that others were merged into is also listed under their ids."""
    target_precision: float | None = None
    taught: Mapping[str, int] = field(default_factory=dict)
    """Exact answers, by the text's key. Judges leave them out."""

    def offering(self, wanted: Callable[[Route], bool]) -> "Terms":
        return replace(self, routes={id: route for id, route in self.routes.items() if wanted(route)})

    def without_target(self) -> "Terms":
        return replace(self, target_precision=None)

    def current(self, ids: Array) -> Array:
        """The id under which each route is on offer now, or 0."""
        return self._tables[0].take(ids, mode="clip")

    def apply(self, leaning: "Leaning") -> Answers:
        """The last step of every decision, served or judged."""
        best = self.current(leaning.best)
        caution = leaning.caution * self._tables[1][best]
        in_scope = leaning.in_scope & (best != NO_ROUTE)
        given = in_scope & (leaning.assurance >= (self.target_precision or 0)) & (caution != int(Caution.FORBIDS))
        free = caution == 0
        confidence = np.where(free, leaning.confidence, np.minimum(leaning.confidence, _MOST_CONFIDENCE_UNDER_CAUTION))
        return Answers(best, best * given, confidence, given & leaning.sure & free, in_scope, caution)

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        """By id: the id now, and whether the route can change things. The last entry is for any higher id."""
        current, acts = np.zeros((2, max(self.routes, default=0) + 2), dtype=int)
        for id, route in self.routes.items():
            current[id], acts[id] = route.id, not route.read_only
        return current, acts
