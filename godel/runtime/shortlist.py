"""Tools in the order of the router's decision, with those that it has not learned yet placed among them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.runtime.cautions import Caution, Cautions
from godel.runtime.model import Model
from godel.runtime.route import Route
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.texts import tidy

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


def shortlist(
    model: Model, terms: Terms, request: str, offers: Sequence[Offer], encode: Callable[[list[str]], Array]
) -> list[Offer]:
    """For what the request asks, not what it forbids. The tool that was taught for it comes first."""
    cautions, taught = model.council.cautions, terms.taught_answer(request)
    routes = {offer: route for offer in offers if (route := terms.routes.get(offer.route or 0))}
    asked = _what_is_asked(request, cautions)
    vector, fitted = model.encode([asked or request]), set(terms.current(model.council.routes).tolist())
    revision = model.variant.corpus_revision
    learned = {offer: route.id for offer, route in routes.items() if route.id in fitted and offer.revision <= revision}
    wanted = set(learned.values())
    (ranking,) = weigh(model, terms.offering(lambda route: route.id in wanted), [asked or request], vector).ranking()
    place = {route: at for at, route in enumerate(ranking)}
    ranked = sorted(learned, key=lambda offer: place[learned[offer]])
    if len(learned) < len(offers):
        nearness = encode([offer.text for offer in offers]) @ vector[0]
        for at, row in enumerate(np.argsort(-nearness, kind="stable").tolist()):
            if offers[row] not in learned:
                ranked.insert(at, offers[row])
    if not asked:  # As in routing, a prohibition leads only to what cannot act, or is known to be meant by it.
        safe = {o for o, r in routes.items() if r.id == taught or r.read_only or not cautions.against(request, r.id)}
        ranked = [offer for offer in ranked if offer in safe]
    return sorted(ranked, key=lambda offer: offer not in routes or routes[offer].id != taught)


def _what_is_asked(request: str, cautions: Cautions) -> str | None:
    """The request without its prohibitions. None if that leaves no more than a word, such as "wait"."""
    if cautions.against(request, _UNLEARNED) is not Caution.FORBIDS:
        return request
    clauses = _BETWEEN_CLAUSES.split(request)
    rest = tidy(" ".join(clause for clause in clauses if cautions.against(clause, _UNLEARNED) is not Caution.FORBIDS))
    return rest if rest and not cautions.against(rest, _UNLEARNED) else None
