"""The head: a linear probe on the encoder's vectors."""

import numpy as np

from godel.arrays import Array, Arrays
from godel.judges.evidence import Tensor
from godel.parts.dataset import Rows
from godel.parts.part import Part
from godel.parts.regression import Adapter, Regression
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.settings import Cost


class Probe(Part):
    kind = "probe"

    regularisation: float
    nearness_share: float
    """How much of its opinion is the cosine to each route's nearest prototype."""
    adapter: Adapter | None = None

    def fit(self, rows: Rows) -> Arrays:
        regression = Regression(
            rows.vectors, rows.columns, balanced(rows.weights, rows.columns), rows.routes, rows.memo
        )
        return regression.fit(self.regularisation, self.adapter)

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        weights, routes, rank = model.council.weights, len(model.council.routes), _rank(model)
        shapes = {
            "probe": (dimensions + 1, routes),
            "adapter.scales": (routes,),
            "adapter.down": (dimensions + 1, rank),
            "adapter.up": (rank, routes),
        }
        return [Tensor.of(name, weights[name], shape) for name, shape in shapes.items() if name in weights]

    def cost(self, model: Model, read: Read) -> Cost:
        probe = model.council.weights["probe"]
        return Cost(rank=_rank(model), resident_bytes=probe.nbytes, arithmetic=2 * probe.size)


def _rank(model: Model) -> int:
    return len(model.council.weights.get("adapter.up", ()))


def balanced(weights: Array, columns: Array) -> Array:
    """How many examples a route was given says little about its share of traffic, so even them out in part."""
    evened: Array = weights / np.sqrt(np.bincount(columns, weights)[columns])
    evened *= weights.sum() / max(evened.sum(), 1e-12)
    return evened
