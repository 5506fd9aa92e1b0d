"""The tagger's network: one layer on each piece, and one on it with its two neighbours."""

from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays


class Pass(NamedTuple):
    """Each is by piece, text and channel."""

    own: Array
    neighbours: Array
    added: Array
    hidden: Array


def forward(weights: Arrays, states: Array, clues: Array, kept: tuple[Array, Array] | None = None) -> Pass:
    """For texts of one length. `clues` is the sum of their vectors, and `kept` the dropout of each layer."""
    own = np.maximum(times(states, weights["states"]) + clues, 0)
    if kept:
        own *= kept[0]
    width = own.shape[2]
    neighbours = np.zeros((*own.shape[:2], 3 * width), dtype=np.float32)
    neighbours[..., :width], neighbours[1:, :, width:-width], neighbours[:-1, :, -width:] = own, own[:-1], own[1:]
    added = np.maximum(times(neighbours, weights["neighbours"]), 0)
    if kept:
        added *= kept[1]
    return Pass(own, neighbours, added, own + added)


def flat(array: Array) -> Array:
    return array.reshape(array.shape[0] * array.shape[1], array.shape[2])


def times(array: Array, matrix: Array) -> Array:
    """As one product, which is far quicker than one for each piece."""
    product: Array = flat(array).dot(matrix)
    return product.reshape(*array.shape[:2], matrix.shape[1])
