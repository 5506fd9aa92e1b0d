"""Texts in, unit vectors out."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from godel.arrays import Array, unit
from godel.cpus import in_threads
from godel.runtime.onnx_session import open_session
from godel.runtime.stage import Batch, Read, Stage
from godel.runtime.variant import EncoderRecord
from godel.runtime.vocabulary import is_multilingual

MAX_TOKENS = 128
BATCH_AXIS = "texts_of_one_length"
"""Marks a graph that gives a text the same vector, to the last bit, in any batch."""
_TOKENS_IN_A_BATCH = 256  # More would not fit the processor's cache.


def load_tokenizer(definition: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


class Encoder:
    """A text is never padded. An export runs each by itself, since its arithmetic may depend on the batch."""

    def __init__(self, record: EncoderRecord, read: Read) -> None:
        self._tokenizer = load_tokenizer(read(record.tokenizer))
        self._session = open_session(read(record.graph))
        inputs = {wanted.name: wanted for wanted in self._session.get_inputs()}
        self._tokens_in_a_batch = _TOKENS_IN_A_BATCH if inputs.pop("input_ids").shape[0] == BATCH_AXIS else 0
        self._constants = {name: int(name == "attention_mask") for name in inputs}
        self._output = [self._session.get_outputs()[0].name]
        self._pooled_tokens = 1 if record.pooling == "first" else None

    @cached_property
    def multilingual(self) -> bool:
        """False if it reads English and nothing else."""
        return is_multilingual(self._tokenizer)

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        tokens = [self._tokenizer.encode(text).ids or [0] for text in texts]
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
        # An export that pools for itself gives one row.
        return unit(states.reshape(len(ids), -1, states.shape[-1])[:, : self._pooled_tokens].sum(axis=1))


def side_by_side(vectors: Sequence[Array]) -> Array:
    """One unit vector a text, from those of several encoders."""
    return vectors[0] if len(vectors) == 1 else unit(np.hstack(vectors))


class EncoderStage(Stage):
    kind = "encoder"
    encoders: dict[str, Encoder]
    """By the digest of their graphs."""

    def load(self, records: Sequence[Any], read: Read, earlier: Stage | None) -> None:
        loaded = earlier.encoders if isinstance(earlier, EncoderStage) else {}
        wanted = map(EncoderRecord.model_validate, records)
        self.encoders = {record.graph: loaded.get(record.graph) or Encoder(record, read) for record in wanted}

    @property
    def multilingual(self) -> bool:
        """False if every encoder reads English and nothing else."""
        return any(encoder.multilingual for encoder in self.encoders.values())

    def read(self, batch: Batch) -> Array:
        return self.encode(batch.texts)

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        return side_by_side([encoder.encode(texts, threads) for encoder in self.encoders.values()])
