"""How near a request lies to the examples of a route."""

import numpy as np

from godel.arrays import Array, Arrays


class Prototypes:
    def __init__(self, weights: Arrays) -> None:
        self._all, counts = weights["prototypes"].astype(np.float32), weights["prototype_counts"]
        starts = np.cumsum(counts) - counts
        self._by_column, self._has_any, self._starts = np.split(self._all, starts[1:]), counts > 0, starts[counts > 0]

    def nearness(self, vectors: Array, columns: Array) -> Array:
        """The cosine of each vector to the nearest prototype of its column."""
        pairs = zip(columns, vectors, strict=True)
        return np.array([(self._by_column[column] @ vector).max(initial=0) for column, vector in pairs])

    def nearness_to_all(self, vectors: Array) -> Array:
        nearness = np.zeros((len(vectors), len(self._by_column)), dtype=np.float32)
        nearness[:, self._has_any] = [np.maximum.reduceat(self._all @ vector, self._starts) for vector in vectors]
        return nearness
