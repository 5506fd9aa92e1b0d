"""Ranking the tools on offer with the router in force."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from godel.arrays import Array
from godel.corpus.terms import terms_of
from godel.cpus import available_cpus
from godel.runtime.model import Model
from godel.runtime.shortlist import Offer, shortlist
from godel.settings import load_settings
from godel.store import Store
from godel.texts import tidy


class ToolSearch:
    """It follows adoptions and rollbacks, and threads can share it."""

    def __init__(self, home: Path) -> None:
        self._home, self._settings, self._lock = home, load_settings(home), threading.Lock()
        self._model: Model | None = None
        self._vectors: dict[str, Array] = {}

    def rank(self, request: str, offers: Sequence[Offer]) -> list[str]:
        with self._lock, Store(self._home) as store:
            terms = terms_of(store.db, self._settings, exact=True)
            return [offer.name for offer in shortlist(self._follow(store), terms, tidy(request), offers, self._encode)]

    def close(self) -> None:
        with self._lock:
            if self._model:
                self._model.close()

    def _follow(self, store: Store) -> Model:
        variant, old = store.in_force(), self._model
        if old and old.variant == variant:
            return old
        self._model = Model(variant, store.artefacts.get, reuse=old)
        if old:
            old.close()
            if old.variant.encoders != variant.encoders:
                self._vectors = {}
        return self._model

    def _encode(self, texts: list[str]) -> Array:
        assert self._model is not None
        if new := [text for text in texts if text not in self._vectors]:
            vectors = self._vectors | dict(zip(new, self._model.encode(new, available_cpus()), strict=True))
            self._vectors = {text: vectors[text] for text in texts}
        return np.array([self._vectors[text] for text in texts])
