"""The facts about a candidate that go into its evidence."""

from collections.abc import Sequence

import numpy as np

from godel.judges.evidence import Pairs, Tensor
from godel.parts.decisions import Decisions
from godel.parts.part import Part
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE
from godel.runtime.stage import Read
from godel.settings import Cost

_ACCURACY_OF_A_REAL_ROUTE = 0.5


def pair(before: Decisions, after: Decisions) -> Pairs:
    """The examples that both hold and that the router did not select."""
    _, old, new = np.intersect1d(before.example, after.example, assume_unique=True, return_indices=True)
    scored = after.scored[new]
    taken = scored & np.isin(after.best[new], _real_new_routes(before, after))
    old, new = old[scored & ~taken], new[scored & ~taken]
    return Pairs(
        text=after.text[new].tolist(),
        family=after.family[new].tolist(),
        right_before=before.right[old].tolist(),
        right_after=after.right[new].tolist(),
        confident_before=before.confident[old].tolist(),
        confident_after=after.confident[new].tolist(),
        taken_by_new_routes=int(taken.sum()),
    )


def _real_new_routes(before: Decisions, after: Decisions) -> list[int]:
    """More routes make the old examples harder, which is no drift: counting it would bar a corpus from growing.

    A new route made of stray texts cannot answer its own examples, and what it takes does count.
    """
    right = after.right
    new = np.setdiff1d(after.label, [NO_ROUTE, *np.unique(before.label)]).tolist()
    return [route for route in new if right[after.label == route].mean() >= _ACCURACY_OF_A_REAL_ROUTE]


def tensors(model: Model, parts: Sequence[Part], dimensions: int, read: Read) -> list[Tensor]:
    weights = model.council.weights
    shapes = {
        "prototypes": (int(weights["prototype_counts"].sum()), dimensions),
        "calibration.coefficients": (4,),
        "calibration.threshold": (1,),
    }
    of_parts = [tensor for part in parts for tensor in part.check(model, dimensions, read)]
    return of_parts + [Tensor.of(name, weights[name], shape) for name, shape in shapes.items()]


def cost(model: Model, parts: Sequence[Part], read: Read) -> Cost:
    prototypes, nearest = model.council.weights["prototypes"], int(model.council.weights["prototype_counts"].max())
    costs = [part.cost(model, read) for part in parts]
    return Cost(
        rank=max(cost.rank for cost in costs),
        resident_bytes=4 * prototypes.size + sum(cost.resident_bytes for cost in costs),
        arithmetic=2 * prototypes.shape[1] * nearest + sum(cost.arithmetic for cost in costs),
    )
