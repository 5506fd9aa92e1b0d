"""What a Router answers from: one variant, with the edits that apply at once laid over it."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from godel.cpus import in_threads
from godel.message import short
from godel.runtime.cautions import Caution, Cautions
from godel.runtime.decision import NO_ROUTE, Alternative, Decision
from godel.runtime.model import Model
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.examples import taught_answers
from godel.store.tables.routes import all_routes
from godel.texts import text_key, tidy

_ALTERNATIVES = 4
_TEXTS_PER_TASK = 128
_MOST_CONFIDENCE_UNDER_CAUTION = 0.5


class View:
    def __init__(self, store: Store, model: Model, settings: Settings) -> None:
        self.model = model
        self.variant = short(model.variant.digest)
        self._routes = all_routes(store.db)
        self._taught = {taught.key: taught.route for taught in taught_answers(store.db)}
        self._least_confidence = model.calibration.least_confidence(settings.abstention.target_precision)
        self._cautions = Cautions(model.weights)
        columns = [self._routes.get(route) for route in model.council.routes.tolist()]
        self._names = [route.name if route else "" for route in columns]
        self._allowed = {
            False: np.array([route is not None for route in columns]),
            True: np.array([route is not None and route.read_only for route in columns]),
        }

    def decide(self, texts: Sequence[str], read_only: bool, threads: int) -> list[Decision]:
        texts = [tidy(text) for text in texts]
        if len(texts) == 1:
            decisions = self._by_model(texts, read_only)
        else:
            # Each thread takes texts of like length all the way, so that one's Python overlaps another's encoder.
            order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
            size = min(_TEXTS_PER_TASK, -(-len(texts) // threads))
            tasks = [[texts[row] for row in order[start : start + size]] for start in range(0, len(order), size)]
            answered = list(chain(*in_threads(partial(self._by_model, read_only=read_only), tasks, threads)))
            decisions = [answered[at] for at in np.argsort(order)]
        if self._taught:
            return [self._as_taught(*pair, read_only) for pair in zip(texts, decisions, strict=True)]
        return decisions

    def _by_model(self, texts: list[str], read_only: bool) -> list[Decision]:
        allowed = self._allowed[read_only]
        choices = np.flatnonzero(allowed)
        if not len(choices):
            nothing = Decision(
                route=None, best=None, confidence=0, confident=False, alternatives=(), variant=self.variant
            )
            return [nothing] * len(texts)
        answers, scores = self.model.answer(texts, None, allowed, self._least_confidence)
        leaders = choices[np.argsort(-scores[:, choices], axis=1, kind="stable")[:, : _ALTERNATIVES + 1]]
        probabilities = np.exp(scores[np.arange(len(texts))[:, None], leaders])
        decisions = []
        for text, best, confidence, accepted, confident, columns, chances in zip(
            texts, *(column.tolist() for column in (*answers[:4], leaders, probabilities)), strict=True
        ):
            name = self._routes[best].name
            if not self._routes[best].read_only and (caution := self._cautions.against(text, best)):
                accepted &= caution is not Caution.FORBIDS
                confidence, confident = min(confidence, _MOST_CONFIDENCE_UNDER_CAUTION), False
            others = [
                Alternative(route=self._names[column], probability=round(chance, 4))
                for column, chance in zip(columns, chances, strict=True)
                if self._names[column] != name
            ]
            decisions.append(
                Decision(
                    route=name if accepted else None,
                    best=name,
                    confidence=round(confidence, 4),
                    confident=confident,
                    alternatives=tuple(others[:_ALTERNATIVES]),
                    variant=self.variant,
                )
            )
        return decisions

    def _as_taught(self, text: str, decision: Decision, read_only: bool) -> Decision:
        taught = self._taught.get(text_key(text))
        if taught is None:
            return decision
        if taught == NO_ROUTE or (read_only and not self._routes[taught].read_only):
            # The user said that no route on offer is right.
            return decision.but(route=None, confidence=0.0, confident=False)
        name = self._routes[taught].name
        return decision.but(route=name, best=name, confidence=1.0, confident=True, alternatives=())
