"""Texts in, unit vectors out."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain, groupby
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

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


class Reading(NamedTuple):
    vectors: Array
    states: Array
    """For each text, an array with a row for each of its pieces."""


class Encoder:
    """A text is never padded. An export runs each by itself, since its arithmetic may depend on the batch."""

    def __init__(self, record: EncoderRecord, read: Read) -> None:
        self._windows = Windows(read(record.tokenizer), record.prefix, record.window)
        self.tokenizer = self._windows.tokenizer
        self._session = open_session(read(record.graph))
        inputs = {wanted.name: wanted for wanted in self._session.get_inputs()}
        self._tokens_in_a_batch = _TOKENS_IN_A_BATCH if inputs.pop("input_ids").shape[0] == BATCH_AXIS else 0
        self._constants = {name: CONSTANT_INPUTS.get(name, 0) for name in inputs}
        self._output, self.inner_layers = self._session.get_outputs()[0].name, record.inner_layers
        self._pooled_tokens = 1 if record.pooling == "first" else None
        self._dense = dense_layers(read(record.dense)) if record.dense else []

    @cached_property
    def multilingual(self) -> bool:
        """False if it reads English and nothing else."""
        return is_multilingual(self.tokenizer)

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        """The vector of a text that fills several windows is the mean of theirs."""
        by_text = [self._windows.of(text) for text in texts]
        return _by_text(self._in_batches(by_text, [], threads)[0], by_text)

    def read(self, texts: Sequence[str], threads: int = 1) -> Reading:
        """The same vectors, and the states behind them."""
        from godel.runtime.tagging.pieces import piece_states

        tokens, states = [self._windows.tokens(text) for text in texts], np.empty(len(texts), dtype=object)
        by_text = [one.windows for one in tokens]
        vectors, by_window = self._in_batches(by_text, [*(self.inner_layers or ()), self._output], threads)
        rest = iter(by_window)
        for row, (text, (windows, own, offsets)) in enumerate(zip(texts, tokens, strict=True)):
            first, *more = [next(rest)[own] for _ in windows]
            states[row] = piece_states(text, offsets, np.concatenate([first, *more]) if more else first)
        return Reading(_by_text(vectors, by_text), states)

    def _in_batches(self, by_text: list[list[list[int]]], layers: list[str], threads: int) -> tuple[Array, list[Array]]:
        """For each window its vector, and the states of these layers."""
        tokens = [window for windows in by_text for window in windows]
        if len(tokens) == 1:
            return self._run(layers, tokens)
        order, batches = sorted(range(len(tokens)), key=lambda row: len(tokens[row])), []
        for length, rows in groupby(order, key=lambda row: len(tokens[row])):
            alike, size = [tokens[row] for row in rows], max(1, self._tokens_in_a_batch // length)
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        vectors, states = zip(*in_threads(partial(self._run, layers), batches, threads), strict=True)
        places, in_order = np.argsort(order), list(chain.from_iterable(states))
        return np.concatenate(vectors)[places], [in_order[at] for at in places if layers]

    def _run(self, layers: list[str], tokens: list[list[int]]) -> tuple[Array, list[Array]]:
        ids = np.array(tokens, dtype=np.int64)
        inputs = {name: np.full_like(ids, value) for name, value in self._constants.items()}
        outputs = self._session.run(layers or [self._output], {"input_ids": ids, **inputs})
        if outputs[-1].ndim == 2:  # An export that does the rest itself, and gives no states.
            return unit(outputs[-1]), [*np.zeros((*ids.shape, 0, 1), dtype=np.float32)]
        pooled = outputs[-1][:, : self._pooled_tokens]
        vectors = unit(through(self._dense, pooled.mean(axis=1)) if self._dense else pooled.sum(axis=1))
        return vectors, [*np.concatenate(outputs, axis=2).reshape(*ids.shape, len(layers), -1)] if layers else []


_in_use: WeakValueDictionary[str, Encoder] = WeakValueDictionary()


def load_encoder(record: EncoderRecord, read: Read) -> Encoder:
    """A process needs each only once, however many routers and trials use it."""
    if encoder := _in_use.get(record.digest):
        for digest in filter(None, (record.graph, record.tokenizer, record.dense)):
            read(digest)  # Damage is reported all the same.
        return encoder
    return _in_use.setdefault(record.digest, Encoder(record, read))


def _by_text(vectors: Array, windows: list[list[list[int]]]) -> Array:
    if len(vectors) == len(windows):
        return vectors
    parts = np.split(vectors, np.cumsum([len(own) for own in windows[:-1]], dtype=int))
    return np.array([part[0] if len(part) == 1 else unit(part.sum(axis=0)) for part in parts])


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
        self.encoders = {record.digest: loaded.get(record.digest) or load_encoder(record, read) for record in wanted}

    @property
    def multilingual(self) -> bool:
        """False if every encoder reads English and nothing else."""
        return any(encoder.multilingual for encoder in self.encoders.values())

    def read(self, batch: Batch) -> Array:
        first, *others = self.encoders.values()
        if first.inner_layers is None:
            return self.encode(batch.texts)
        vectors, states = first.read(batch.texts)
        batch.keep("tagger", states)
        return side_by_side([vectors, *(encoder.encode(batch.texts) for encoder in others)])

    def encode(self, texts: Sequence[str], threads: int = 1) -> Array:
        return side_by_side([encoder.encode(texts, threads) for encoder in self.encoders.values()])
