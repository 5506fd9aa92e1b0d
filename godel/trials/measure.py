"""The facts about a candidate that go into its evidence."""

from collections.abc import Sequence

import numpy as np

from godel.arrays import Arrays
from godel.judges.evidence import Pairs, Tensor
from godel.parts.decisions import Decisions
from godel.runtime.decision import NO_ROUTE
from godel.runtime.model import Model
from godel.settings import Cost

_ACCURACY_OF_A_REAL_ROUTE = 0.5
_FEATURES_IN_A_REQUEST = 80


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


def tensors(model: Model, dimensions: int, deep: Sequence[Arrays]) -> list[Tensor]:
    """`deep` holds the deep factors of each fit."""
    weights, routes, rank = dict(model.weights), len(model.council.routes), _rank(model)
    expected = {
        "probe": (dimensions + 1, routes),
        "adapter.scales": (routes,),
        "adapter.down": (dimensions + 1, rank),
        "adapter.up": (rank, routes),
        "word.counts": weights["word.cells"].shape,
        "trigram.counts": weights["trigram.cells"].shape,
        "prototypes": (int(weights["prototype_counts"].sum()), dimensions),
        "calibration.coefficients": (4,),
        "calibration.threshold": (1,),
    }
    for fit, factors in enumerate(deep):
        # Every `down`, and every `up` transposed, has the same shape.
        stack = weights[f"deep.{fit}"] = np.array([f if name.endswith("down") else f.T for name, f in factors.items()])
        expected[f"deep.{fit}"] = (len(deep[-1]), _deep_rank(deep), stack.shape[2])
    return [
        Tensor(
            name=name,
            shape=weights[name].shape,
            expected=shape,
            finite=bool(np.isfinite(weights[name]).all()),
            positive=bool((weights[name] > 0).all()),
        )
        for name, shape in expected.items()
        if name in weights
    ]


def cost(model: Model, deep: Sequence[Arrays]) -> Cost:
    encoders, (dimensions, routes) = model.variant.encoders, model.weights["probe"].shape
    nearest = int(model.weights["prototype_counts"].max())
    council = 2 * dimensions * (routes + nearest) + _FEATURES_IN_A_REQUEST * routes
    return Cost(
        rank=max(_rank(model), _deep_rank(deep)),
        resident_bytes=sum(encoder.size for encoder in encoders) + model.council.size,
        arithmetic=sum(encoder.arithmetic for encoder in encoders) + council,
    )


def _rank(model: Model) -> int:
    return len(model.weights.get("adapter.up", ()))


def _deep_rank(deep: Sequence[Arrays]) -> int:
    return max((min(factor.shape) for factor in deep[-1].values()), default=0) if deep else 0
