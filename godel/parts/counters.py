"""Counting words and trigrams by route."""

from itertools import chain

import numpy as np

from godel.arrays import Arrays
from godel.judges.evidence import Tensor
from godel.parts.dataset import Rows
from godel.parts.part import Part
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.runtime.stages.counters import COUNTERS
from godel.settings import Cost

# Bounds a counter's table, which has a row for each feature and a column for each route.
_MOST_FEATURES = 2**15
_FEATURES_IN_A_REQUEST = 80


class Counters(Part):
    kind = "counters"

    def fit(self, rows: Rows) -> Arrays:
        fitted: Arrays = {}
        for name, features_of in COUNTERS.items():
            bags = [tuple(features_of(text)) for text in rows.texts]
            owner = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
            features = np.fromiter(chain.from_iterable(bags), dtype=np.int64, count=len(owner))
            keys, frequency = np.unique(features, return_counts=True)
            keys = np.sort(keys[np.argsort(-frequency, kind="stable")[:_MOST_FEATURES]])
            kept = np.isin(features, keys)
            owner, places = owner[kept], np.searchsorted(keys, features[kept])
            cells, cell_of = np.unique(places * rows.routes + rows.columns[owner], return_inverse=True)
            fitted[f"{name}.keys"] = keys.astype(np.uint32)
            fitted[f"{name}.cells"] = cells
            fitted[f"{name}.counts"] = np.bincount(cell_of, rows.weights[owner]).astype(np.float32)
        return fitted

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        weights = model.council.weights
        return [Tensor.of(f"{one}.counts", weights[f"{one}.counts"], weights[f"{one}.cells"].shape) for one in COUNTERS]

    def cost(self, model: Model, read: Read) -> Cost:
        routes, keys = len(model.council.routes), sum(len(model.council.weights[f"{one}.keys"]) for one in COUNTERS)
        return Cost(resident_bytes=4 * keys * routes, arithmetic=_FEATURES_IN_A_REQUEST * routes)
