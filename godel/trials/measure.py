"""A candidate's shape and cost, part by part."""

from collections.abc import Sequence

from godel.judges.evidence import Tensor
from godel.parts.part import Part
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.settings import Cost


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
