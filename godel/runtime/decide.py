"""The one decision. Every face calls it, and the judges score the same steps out of fold.

Council.weigh  ->  Calibration.lean  ->  Terms.apply  ->  exact answers
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.runtime.calibration import Leaning
from godel.runtime.cautions import EFFECTS, Caution
from godel.runtime.council import Signals
from godel.runtime.decision import Alternative, Call, Decision, Reason
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Answers, Terms

_ALTERNATIVES = 4


class Weighed(NamedTuple):
    """Each step's result for a batch, exact answers aside."""

    signals: Signals
    scores: Array
    leaning: Leaning
    answers: Answers
    on_offer: Array
    """The id of each column's route now, or 0."""

    def ranking(self, count: int | None = None) -> list[dict[int, float]]:
        """For each request, up to `count` routes on offer with their probabilities: `best`, then the likeliest."""
        choices = np.flatnonzero(self.on_offer)
        leaders = choices[np.argsort(-self.scores[:, choices], axis=1, kind="stable")[:, :count]]
        chances = np.exp(self.scores[np.arange(len(leaders))[:, None], leaders]).tolist()
        rankings = []
        for best, routes, row in zip(self.answers.best.tolist(), self.on_offer[leaders].tolist(), chances, strict=True):
            rankings.append(ranking := {best: 0.0})
            for route, chance in zip(routes, row, strict=True):
                ranking[route] = ranking.get(route, 0.0) + chance
        return rankings


def weigh(model: Model, terms: Terms, texts: Sequence[str], vectors: Array | None = None) -> Weighed:
    """For tidy texts. Their `vectors` spare the encoder."""
    council, on_offer = model.council, terms.current(model.council.routes)
    batch = council.batch(texts, {} if vectors is None else {"encoder": vectors}, on_offer != NO_ROUTE)
    signals, scores = council.weigh(batch)
    signals.caution[[model.cannot_read(text) for text in texts]] = Caution.LANGUAGE
    leaning = model.calibration.lean(signals)
    return Weighed(signals, scores, leaning, terms.apply(leaning), on_offer)


def decide(model: Model, terms: Terms, texts: Sequence[str]) -> list[Decision]:
    """A decision for each tidy text, which depends on nothing but that text, the model and the terms."""
    worth_reading = [model.council.cautions.worth_reading(text) for text in texts]
    weighed, routes, decisions = weigh(model, terms, worth_reading), terms.routes, []
    rows = zip(texts, weighed.ranking(_ALTERNATIVES + 1), *(one.tolist() for one in weighed.answers), strict=True)
    for text, ranking, best, route, confidence, ready, in_scope, caution in rows:
        del ranking[best]
        taught = terms.taught_answer(text)
        if taught in routes:
            best, route, confidence, ready, ranking = taught, taught, 1.0, True, {}
        elif taught is not None or best == NO_ROUTE:  # The user said that no route on offer is right, or none is.
            route, confidence, ready, in_scope, caution = NO_ROUTE, 0.0, False, False, Caution.NONE
        name = routes[route].name if route else None
        others = [Alternative(route=routes[id].name, probability=round(chance, 4)) for id, chance in ranking.items()]
        decisions.append(
            Decision(
                route=name,
                ready=ready,
                reason=None if ready else _reason(in_scope, caution),
                best=routes[best].name if best else None,
                confidence=round(confidence, 4),
                confident=ready,
                alternatives=tuple(others[:_ALTERNATIVES]),
                arguments={},
                calls=(Call(route=name, arguments={}, missing=()),) if name else (),
                variant=model.name,
            )
        )
    return decisions


def _reason(in_scope: bool, caution: int) -> Reason:
    effect = EFFECTS.get(Caution(caution))
    if effect and (in_scope or not effect.spares_read_only):  # A text that cannot be read may well fit a route.
        return effect.reason
    return "unsure" if in_scope else "no_fit"
