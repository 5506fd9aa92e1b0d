"""Texts in, unit vectors out."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from tokenizers import Tokenizer

from godel.arrays import Array, unit
from godel.messages import EncoderRecord
from godel.router.runtime import open_session

MAX_TOKENS = 128
_TEXTS_PER_TASK = 16


def available_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_tokenizer(definition: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


class Encoder:
    """Runs each text by itself, because 8-bit arithmetic makes a vector depend on the rest of its batch."""

    def __init__(self, record: EncoderRecord, read: Callable[[str], bytes]) -> None:
        self._tokenizer = load_tokenizer(read(record.tokenizer))
        self._session = open_session(read(record.graph))
        self._constants = {
            wanted.name: int(wanted.name == "attention_mask")
            for wanted in self._session.get_inputs()
            if wanted.name != "input_ids"
        }
        self._output = [self._session.get_outputs()[0].name]
        self._pooled_tokens = 1 if record.pooling == "first" else None

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        if threads == 1 or len(texts) <= _TEXTS_PER_TASK:
            return self._encode(texts)
        tasks = (texts[start : start + _TEXTS_PER_TASK] for start in range(0, len(texts), _TEXTS_PER_TASK))
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(self._encode, tasks)))

    def _encode(self, texts: Sequence[str]) -> Array:
        return unit(np.array([self._pooled(text) for text in texts]))

    def _pooled(self, text: str) -> Array:
        ids = np.array([self._tokenizer.encode(text).ids or [0]], dtype=np.int64)
        inputs = {name: np.full_like(ids, value) for name, value in self._constants.items()}
        states = self._session.run(self._output, {"input_ids": ids, **inputs})[0]
        # An export that pools for itself gives one row.
        pooled: Array = states.reshape(-1, states.shape[-1])[: self._pooled_tokens].sum(axis=0)
        return pooled


def side_by_side(vectors: Sequence[Array]) -> Array:
    """One unit vector a text, from those of several encoders."""
    return vectors[0] if len(vectors) == 1 else unit(np.hstack(vectors))
