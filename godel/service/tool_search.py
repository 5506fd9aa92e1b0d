"""Ranking the tools on offer, whether or not the router in force has learned them."""

import re
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.cpus import available_cpus
from godel.runtime.cautions import Caution, Cautions
from godel.runtime.model import Model
from godel.store import Store
from godel.store.tables.routes import Route, all_routes
from godel.texts import text_key, tidy

_BETWEEN_CLAUSES = re.compile(r"(?<=[,;:.!?]) | - |[\uff0c\uff1b\uff01\uff1f\u3002]")
_UNLEARNED = -1  # No example lifts a caution for this route.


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
        """For what the request asks, not what it forbids. The tool that was taught for it comes first."""
        with self._lock, Store(self._home) as store:
            model, routes, request = self._follow(store), all_routes(store.db), tidy(request)
            query = "SELECT route FROM taught JOIN texts t ON t.id = taught.text WHERE key = ?"
            taught = {route for (route,) in store.db.execute(query, (text_key(request),))}
            cautions = Cautions(model.weights)
            asked = _what_is_asked(request, cautions)
            ranked = self._in_order(model, asked or request, offers, routes)
        if not asked:  # As in routing, a prohibition leads only to what cannot act, or is known to be meant by it.
            safe = taught | {id for id, route in routes.items() if route.read_only or not cautions.against(request, id)}
            ranked = [offer for offer in ranked if offer.route in safe]
        return [offer.name for offer in sorted(ranked, key=lambda offer: offer.route not in taught)]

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

    def _in_order(self, model: Model, request: str, offers: Sequence[Offer], routes: Collection[int]) -> list[Offer]:
        """The router's order. A tool that it has not learned is placed by its nearness to the request."""
        fitted = set(model.council.routes.tolist()).intersection(routes)
        revision, vector = model.variant.corpus_revision, model.encode([request])
        learned = [offer for offer in offers if offer.route in fitted and offer.revision <= revision]
        ranked = _by_router(model, request, vector, learned) if learned else []
        if unlearned := set(offers) - set(learned):
            for place, offer in enumerate(self._by_nearness(model, vector[0], offers)):
                if offer in unlearned:
                    ranked.insert(place, offer)
        return ranked

    def _by_nearness(self, model: Model, vector: Array, offers: Sequence[Offer]) -> list[Offer]:
        texts = [offer.text for offer in offers]
        if new := [text for text in texts if text not in self._vectors]:
            vectors = self._vectors | dict(zip(new, model.encode(new, available_cpus()), strict=True))
            self._vectors = {text: vectors[text] for text in texts}
        nearness = np.array([self._vectors[text] for text in texts]) @ vector
        return [offers[at] for at in np.argsort(-nearness, kind="stable")]


def _what_is_asked(request: str, cautions: Cautions) -> str | None:
    """The request without its prohibitions. None if that leaves no more than a word, such as "wait"."""
    if cautions.against(request, _UNLEARNED) is not Caution.FORBIDS:
        return request
    clauses = _BETWEEN_CLAUSES.split(request)
    rest = tidy(" ".join(clause for clause in clauses if cautions.against(clause, _UNLEARNED) is not Caution.FORBIDS))
    return rest if rest and not cautions.against(rest, _UNLEARNED) else None


def _by_router(model: Model, request: str, vector: Array, offers: list[Offer]) -> list[Offer]:
    routes = model.council.routes
    answers, scores = model.answer([request], vector, np.isin(routes, [offer.route or 0 for offer in offers]))
    score = dict(zip(routes.tolist(), scores[0].tolist(), strict=True))
    return sorted(offers, key=lambda offer: (offer.route != answers.best[0], -score[offer.route]))
