"""Named arrays, and their form as bytes: compressed safetensors, which holds no code."""

import zlib
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


def pack(arrays: Arrays) -> bytes:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return zlib.compress(safetensors.numpy.save(contiguous), level=1)


def unpack(data: bytes) -> Arrays:
    return safetensors.numpy.load(zlib.decompress(data))


def unit(vectors: Array) -> Array:
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    normalised: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return normalised


def with_prefix(arrays: Arrays, prefix: str) -> Arrays:
    """Those whose names have it, by the rest of their names."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
