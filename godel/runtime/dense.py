"""The fully connected layers that some encoders have after their pooling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, pack, unpack


class Dense(NamedTuple):
    weight: Array
    bias: Array
    tanh: bool


def through(layers: Sequence[Dense], vectors: Array) -> Array:
    for weight, bias, tanh in layers:
        # One at a time: the last bits of a product of matrices depend on their size.
        vectors = np.array([(weight * vector).sum(axis=1) for vector in vectors]) + bias
        vectors = np.tanh(vectors) if tanh else vectors
    return vectors


def pack_dense(layers: Sequence[Dense]) -> bytes:
    arrays = {f"{at}.{name}": getattr(one, name) for at, one in enumerate(layers) for name in ("weight", "bias")}
    return pack(arrays | {"tanh": np.array([layer.tanh for layer in layers])})


def dense_layers(packed: bytes) -> list[Dense]:
    arrays = unpack(packed)
    return [Dense(arrays[f"{at}.weight"], arrays[f"{at}.bias"], tanh) for at, tanh in enumerate(arrays["tanh"])]
