"""Artefacts and vectors for a candidate that is being built."""

from collections.abc import Sequence
from typing import Protocol
from zlib import crc32

import numpy as np

from godel.arrays import Array
from godel.message import digest_of
from godel.parts.background import STRANGERS
from godel.parts.runner import Runner
from godel.runtime.stages.encoder import Encoder, load_encoder, side_by_side
from godel.runtime.variant import EncoderRecord
from godel.store import Store

_TEXTS_AT_ONCE = 1024
# The cache holds all their vectors under one id, which no text of a workspace has.
_STRANGERS_ID = -1 - crc32("\n".join(STRANGERS).encode())


class StoredText(Protocol):
    @property
    def text_id(self) -> int: ...

    @property
    def text(self) -> str: ...


class Workbench:
    def __init__(self, store: Store, runner: Runner) -> None:
        self.store, self.runner = store, runner
        self.drafts: dict[str, bytes] = {}
        self._encoders: dict[str, Encoder] = {}
        self._unstored: dict[str, dict[str, Array]] = {}

    def draft(self, data: bytes) -> str:
        digest = digest_of(data)
        self.drafts[digest] = data
        return digest

    def read(self, digest: str) -> bytes:
        return self.drafts.get(digest) or self.store.artefacts.get(digest)

    def stored_vectors(self, records: Sequence[EncoderRecord], rows: Sequence[StoredText]) -> Array:
        """For texts of the workspace, each of which is encoded only once."""
        ids, texts = [row.text_id for row in rows], [row.text for row in rows]
        return side_by_side([self._stored_vectors(record, ids, texts) for record in records])

    def vectors(self, records: Sequence[EncoderRecord], texts: Sequence[str]) -> Array:
        """For texts that godel wrote."""
        return side_by_side([self._vectors(record, texts) for record in records])

    def piece_states(self, record: EncoderRecord, texts: Sequence[str]) -> Array:
        """They are a hundred times the size of a vector, so they are not stored."""
        some = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some.append(self._encoder(record).read(texts[start : start + _TEXTS_AT_ONCE], self.runner.cpus).states)
            self.runner.report("reading words", min(start + _TEXTS_AT_ONCE, len(texts)), len(texts))
        return np.concatenate(some)

    def _vectors(self, record: EncoderRecord, texts: Sequence[str]) -> Array:
        if record.digest not in self._unstored:
            self._unstored[record.digest] = dict(zip(STRANGERS, self._strangers(record), strict=True))
        known = self._unstored[record.digest]
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, self._encoder(record).encode(new, self.runner.cpus), strict=True))
        return np.array([known[text] for text in texts])

    def _strangers(self, record: EncoderRecord) -> Array:
        """Every trial needs them, and they hold none of the user's words."""
        if not (vectors := self.store.cache.get(record.digest, [_STRANGERS_ID]).get(_STRANGERS_ID)):
            vectors = self._encoder(record).encode(STRANGERS, self.runner.cpus).astype(np.float32).tobytes()
            self.store.cache.put(record.digest, [(_STRANGERS_ID, vectors)])
        return np.frombuffer(vectors, dtype=np.float32).reshape(len(STRANGERS), -1)

    def _stored_vectors(self, record: EncoderRecord, ids: Sequence[int], texts: Sequence[str]) -> Array:
        # Not under the graph's digest: there, older workspaces hold vectors of the start of a long text.
        known = self.store.cache.get(record.digest, ids)
        new = [(id, text) for id, text in zip(ids, texts, strict=True) if id not in known]
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            batch = dict(new[start : start + _TEXTS_AT_ONCE])
            encoded = self._encoder(record).encode(list(batch.values()), self.runner.cpus)
            fresh = {id: vector.astype(np.float32).tobytes() for id, vector in zip(batch, encoded, strict=True)}
            self.store.cache.put(record.digest, fresh.items())
            known |= fresh
            self.runner.report("encoding", min(start + _TEXTS_AT_ONCE, len(new)), len(new))
        return np.frombuffer(b"".join(known[id] for id in ids), dtype=np.float32).reshape(len(ids), -1)

    def _encoder(self, record: EncoderRecord) -> Encoder:
        if record.digest not in self._encoders:
            self._encoders[record.digest] = load_encoder(record, self.read)
        return self._encoders[record.digest]
