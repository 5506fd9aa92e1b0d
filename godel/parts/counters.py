"""Counting words and trigrams by route."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from godel.arrays import Array, Arrays
from godel.runtime.counters import COUNTERS

# Bounds a counter's table, which has a row for each feature and a column for each route.
_MOST_FEATURES = 2**15


def fit_counters(texts: Sequence[str], columns: Array, weights: Array, routes: int) -> Arrays:
    fitted: Arrays = {}
    for name, features_of in COUNTERS.items():
        bags = [tuple(features_of(text)) for text in texts]
        owner = np.repeat(np.arange(len(texts)), [len(bag) for bag in bags])
        features = np.fromiter(chain.from_iterable(bags), dtype=np.int64, count=len(owner))
        keys, frequency = np.unique(features, return_counts=True)
        keys = np.sort(keys[np.argsort(-frequency, kind="stable")[:_MOST_FEATURES]])
        kept = np.isin(features, keys)
        owner, rows = owner[kept], np.searchsorted(keys, features[kept])
        cells, cell_of = np.unique(rows * routes + columns[owner], return_inverse=True)
        fitted[f"{name}.keys"] = keys.astype(np.uint32)
        fitted[f"{name}.cells"] = cells
        fitted[f"{name}.counts"] = np.bincount(cell_of, weights[owner]).astype(np.float32)
    return fitted
