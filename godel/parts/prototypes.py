"""A bounded set of vectors for each route, so that "how near is the nearest example" costs the same at any size."""

import numpy as np

from godel.arrays import Array, Arrays, unit

_MOST_PER_ROUTE = 32


def fit_prototypes(vectors: Array, columns: Array, routes: int) -> Arrays:
    groups = [_summarise(vectors[columns == column]) for column in range(routes)]
    return {
        "prototypes": np.concatenate(groups).astype(np.float16),
        "prototype_counts": np.array([len(group) for group in groups]),
    }


def _summarise(vectors: Array) -> Array:
    """Means around examples that lie far apart, which keeps rare phrasings covered."""
    if len(vectors) <= _MOST_PER_ROUTE:
        return vectors
    nearness, nearest = vectors @ vectors[0], np.zeros(len(vectors), dtype=int)
    for centre in range(1, _MOST_PER_ROUTE):
        to_centre = vectors @ vectors[nearness.argmin()]
        nearest[to_centre > nearness] = centre
        nearness = np.maximum(nearness, to_centre)
    return unit((np.unique(nearest)[:, None] == nearest).astype(np.float32) @ vectors)
