"""Prototypes on disk. They are most of a variant and a refit changes few, so variants share blocks of them."""

from collections.abc import Callable, Sequence

import numpy as np

from godel.arrays import Array, Arrays, pack, unpack
from godel.runtime.variant import Variant

# Past either limit a variant starts afresh, so that it stays quick to load.
_MOST_BLOCKS = 40
_MOST_ROWS_FOR_EACH_IN_USE = 1.5


def load_weights(variant: Variant, read: Callable[[str], bytes]) -> Arrays:
    weights = unpack(read(variant.weights))
    if variant.prototype_blocks:
        weights["prototypes"] = _rows(variant.prototype_blocks, read)[weights.pop("prototype_rows")]
    return weights


def share_prototypes(
    weights: Arrays, blocks: Sequence[str], read: Callable[[str], bytes], draft: Callable[[bytes], str]
) -> tuple[Arrays, tuple[str, ...]]:
    """The weights with row numbers in place of prototypes, and `blocks` with one more for the rows that they lack."""
    rest = dict(weights)
    prototypes = rest.pop("prototypes")
    stored = [row.tobytes() for row in _rows(blocks, read)] if blocks else []
    place = {row: at for at, row in enumerate(stored)}
    rows = np.array([place.get(row.tobytes(), -1) for row in prototypes], dtype=np.int32)
    new = np.flatnonzero(rows < 0)
    wasteful = len(new) == len(rows) or len(stored) + len(new) > _MOST_ROWS_FOR_EACH_IN_USE * len(rows)
    if wasteful or len(blocks) >= _MOST_BLOCKS:
        blocks, stored, new = (), [], np.arange(len(rows))
    rows[new] = len(stored) + np.arange(len(new))
    added = [draft(pack({"prototypes": prototypes[new]}))] if len(new) else []
    return rest | {"prototype_rows": rows}, (*blocks, *added)


def _rows(blocks: Sequence[str], read: Callable[[str], bytes]) -> Array:
    return np.concatenate([unpack(read(block))["prototypes"] for block in blocks])
