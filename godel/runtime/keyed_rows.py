"""A table whose rows are found by hashed keys. It stays in the processor's cache better than a dictionary would."""

from collections.abc import Iterable

import numpy as np

from godel.arrays import Array


class KeyedRows:
    def __init__(self, keys: Array, table: Array) -> None:
        """`keys` are in order."""
        self._keys, self._table = keys, np.vstack([table, np.zeros(table.shape[1])], dtype=np.float32)

    def rows(self, keys: Iterable[int]) -> Array:
        """Zeros for a key that it lacks."""
        wanted = np.fromiter(keys, dtype=np.uint32)
        places = self._keys.searchsorted(wanted)
        places[self._keys.take(places, mode="clip") != wanted] = len(self._keys)
        rows: Array = self._table.take(places, axis=0)
        return rows
