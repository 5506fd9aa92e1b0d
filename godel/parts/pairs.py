"""A logistic regression on words and pairs of words, for a corpus whose requests hold arguments."""

from collections import Counter
from itertools import chain

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from godel.arrays import Array, Arrays, log_softmax
from godel.judges.evidence import Tensor
from godel.parts.dataset import Dataset, Rows, sway_of_values
from godel.parts.part import RELEASE, Part
from godel.parts.probe import balanced
from godel.runtime.arguments.marks import text_outside
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.runtime.stages.pairs import pair_keys
from godel.settings import Cost

_REGULARISATION = 1 / 30
_MOST_WEIGHTS, _MOST_STEPS = 400_000, 50
_KEYS_IN_A_REQUEST = 25


class Pairs(Part):
    kind = "pairs"

    def applies(self, data: Dataset) -> bool:
        return data.is_swayed_by_values

    @property
    def steady(self) -> str:
        return RELEASE

    def fit(self, rows: Rows) -> Arrays:
        bags = [sorted(pair_keys(text)) for text in rows.texts]
        sizes = np.array([len(bag) for bag in bags])
        keys, places, counts = np.unique(list(chain(*bags)), return_inverse=True, return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[: _MOST_WEIGHTS // rows.routes])
        features = csr_array((np.repeat(sizes**-0.5, sizes), places, np.cumsum([0, *sizes])))[:, kept]
        weights, truth = (
            balanced(rows.weights / _copies(rows) ** 0.5, rows.columns),
            (np.arange(len(bags)), rows.columns),
        )
        # Common words are solved for in smaller units, which takes a fraction of the steps.
        units = ((features**2).T @ weights / 50 + _REGULARISATION)[:, None] ** -0.5

        def loss_and_gradient(flat: Array) -> tuple[float, Array]:
            table = flat.reshape(-1, rows.routes) * units
            scores = log_softmax(features @ table)
            errors = np.exp(scores)
            errors[truth] -= 1
            gradient = features.T @ (errors * weights[:, None]) + _REGULARISATION * table
            return float(_REGULARISATION * (table**2).sum() / 2 - weights @ scores[truth]), (gradient * units).ravel()

        start, options = np.zeros(len(kept) * rows.routes), {"maxiter": _MOST_STEPS, "ftol": 1e-3, "maxcor": 5}
        table = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x.reshape(
            -1, rows.routes
        )
        sway = np.array([sway_of_values(rows.texts, rows.annotations)])
        return {
            "pairs.sway": sway,
            "pairs.keys": keys[kept].astype(np.uint32),
            "pairs.table": (table * units).astype(np.float16),
        }

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        weights = model.council.weights
        return [Tensor.of("pairs.table", weights["pairs.table"], (len(weights["pairs.keys"]), len(weights["routes"])))]

    def cost(self, model: Model, read: Read) -> Cost:
        table = model.council.weights["pairs.table"]
        return Cost(resident_bytes=4 * table.size, arithmetic=_KEYS_IN_A_REQUEST * table.shape[1])


def _copies(rows: Rows) -> Array:
    """Of each row's wording. A template that was filled in ten ways is not ten times the evidence."""
    wordings = [
        text_outside(text, one.marks) if one else text for text, one in zip(rows.texts, rows.annotations, strict=True)
    ]
    counts = Counter(wordings)
    return np.array([counts[wording] for wording in wordings])
