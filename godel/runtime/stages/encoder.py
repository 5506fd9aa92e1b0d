"""Texts in, unit vectors out."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from godel.arrays import Array, unit
from godel.cpus import in_threads
from godel.runtime.dense import dense_layers, through
from godel.runtime.onnx_session import open_session
from godel.runtime.stage import Batch, Read, Stage
from godel.runtime.variant import EncoderRecord
from godel.runtime.vocabulary import is_multilingual
from godel.runtime.windows import Windows

CONSTANT_INPUTS = {"attention_mask": 1, "token_type_ids": 0}
BATCH_AXIS = "texts_of_one_length"
"""Marks a graph that gives a text the same vector, to the last bit, in any batch."""
_TOKENS_IN_A_BATCH = 256  # More would not fit the processor's cache.


class Encoder:
    """A text is never padded. An export runs each by itself, since its arithmetic may depend on the batch."""

    def __init__(self, record: EncoderRecord, read: Read) -> None:
        self._windows = Windows(read(record.tokenizer), record.prefix, record.window)
        self.tokenizer = self._windows.tokenizer
        self._session = open_session(read(record.graph))
        inputs = {wanted.name: wanted for wanted in self._session.get_inputs()}
        self._tokens_in_a_batch = _TOKENS_IN_A_BATCH if inputs.pop("input_ids").shape[0] == BATCH_AXIS else 0
        self._constants = {name: CONSTANT_INPUTS.get(name, 0) for name in inputs}
        self._output = [self._session.get_outputs()[0].name]
        self._pooled_tokens = 1 if record.pooling == "first" else None
        self._dense = dense_layers(read(record.dense)) if record.dense else []

    @cached_property
    def multilingual(self) -> bool:
        """False if it reads English and nothing else."""
        return is_multilingual(self.tokenizer)

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        """The vector of a text that fills several windows is the mean of theirs."""
        by_text = [self._windows.of(text) for text in texts]
        vectors = self._in_batches([window for windows in by_text for window in windows], threads)
        if len(vectors) == len(texts):
            return vectors
        parts = np.split(vectors, np.cumsum([len(windows) for windows in by_text[:-1]], dtype=int))
        return np.array([part[0] if len(part) == 1 else unit(part.sum(axis=0)) for part in parts])

    def _in_batches(self, tokens: list[list[int]], threads: int) -> Array:
        if len(tokens) == 1:
            return self._vectors(tokens)
        order, batches = sorted(range(len(tokens)), key=lambda row: len(tokens[row])), []
        for length, rows in groupby(order, key=lambda row: len(tokens[row])):
            alike, size = [tokens[row] for row in rows], max(1, self._tokens_in_a_batch // length)
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        vectors: Array = np.concatenate(in_threads(self._vectors, batches, threads))[np.argsort(order)]
        return vectors

    def _vectors(self, tokens: list[list[int]]) -> Array:
        ids = np.array(tokens, dtype=np.int64)
        inputs = {name: np.full_like(ids, value) for name, value in self._constants.items()}
        states = self._session.run(self._output, {"input_ids": ids, **inputs})[0]
        if states.ndim == 2:  # An export that does the rest itself.
            return unit(states)
        pooled = states[:, : self._pooled_tokens]
        return unit(through(self._dense, pooled.mean(axis=1)) if self._dense else pooled.sum(axis=1))


def side_by_side(vectors: Sequence[Array]) -> Array:
    """One unit vector a text, from those of several encoders."""
    return vectors[0] if len(vectors) == 1 else unit(np.hstack(vectors))


class EncoderStage(Stage):
    kind = "encoder"
    encoders: dict[str, Encoder]
    """By the digest of their records."""

    def load(self, records: Sequence[Any], read: Read, earlier: Stage | None) -> None:
        loaded = earlier.encoders if isinstance(earlier, EncoderStage) else {}
        wanted = map(EncoderRecord.model_validate, records)
        self.encoders = {record.digest: loaded.get(record.digest) or Encoder(record, read) for record in wanted}

    @property
    def multilingual(self) -> bool:
        """False if every encoder reads English and nothing else."""
        return any(encoder.multilingual for encoder in self.encoders.values())

    def read(self, batch: Batch) -> Array:
        return self.encode(batch.texts)

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        return side_by_side([encoder.encode(texts, threads) for encoder in self.encoders.values()])
