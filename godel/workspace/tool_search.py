"""Ranking the tools on offer, whether or not the router in force has learned them."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.corpus.routes import Route, all_routes
from godel.corpus.texts import text_key, tidy
from godel.cpus import available_cpus
from godel.router.model import Model
from godel.store import Store


class Offer(NamedTuple):
    name: str
    description: str
    route: int | None = None
    revision: int = 0
    """Of the corpus, that first held the tool as it is now."""

    @property
    def text(self) -> str:
        return tidy(f"{Route(0, self.name, '', False).spoken_name() or self.name}: {self.description}")


class ToolSearch:
    """It follows adoptions and rollbacks, and threads can share it."""

    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.Lock()
        self._model: Model | None = None
        self._vectors: dict[str, Array] = {}

    def rank(self, request: str, offers: Sequence[Offer]) -> list[str]:
        """In the router's order. A tool that it has not learned is placed by its nearness to the request."""
        with self._lock, Store(self._home) as store:
            model, request = self._follow(store), tidy(request)
            fitted = set(model.council.routes.tolist()) & set(all_routes(store.db))
            revision, vector = model.variant.corpus_revision, model.encode([request])
            learned = [offer for offer in offers if offer.route in fitted and offer.revision <= revision]
            ranked = _by_router(model, request, vector, learned) if learned else []
            if unlearned := set(offers) - set(learned):
                for place, offer in enumerate(self._by_nearness(model, vector[0], offers)):
                    if offer in unlearned:
                        ranked.insert(place, offer)
            query = "SELECT route FROM taught JOIN texts t ON t.id = taught.text WHERE key = ?"
            taught = store.db.execute(query, (text_key(request),)).fetchone()
        return [offer.name for offer in sorted(ranked, key=lambda offer: (offer.route,) != taught)]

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

    def _by_nearness(self, model: Model, vector: Array, offers: Sequence[Offer]) -> list[Offer]:
        texts = [offer.text for offer in offers]
        if new := [text for text in texts if text not in self._vectors]:
            vectors = self._vectors | dict(zip(new, model.encode(new, available_cpus()), strict=True))
            self._vectors = {text: vectors[text] for text in texts}
        nearness = np.array([self._vectors[text] for text in texts]) @ vector
        return [offers[at] for at in np.argsort(-nearness, kind="stable")]


def _by_router(model: Model, request: str, vector: Array, offers: list[Offer]) -> list[Offer]:
    routes = model.council.routes
    answers, scores = model.answer([request], vector, np.isin(routes, [offer.route or 0 for offer in offers]))
    score = dict(zip(routes.tolist(), scores[0].tolist(), strict=True))
    return sorted(offers, key=lambda offer: (offer.route != answers.best[0], -score[offer.route]))
