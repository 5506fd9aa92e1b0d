"""Pseudo-labels from unlabelled requests that look in scope."""

import math

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.refit import RefitAxis
from godel.axes.turn import Proposal
from godel.store.tables.traffic import last_request

_FEWEST_REQUESTS = 200
_GROWTH_THAT_REOPENS = 0.25
_SHARE_KEPT = 0.9


class TrafficAxis(Axis):
    name, place, panel = "traffic", 40, IMPROVEMENT_PANEL

    def proposals(self, situation: Situation) -> list[Proposal]:
        if "traffic" in situation.variant.recipe:
            return _more_requests(situation)
        seen, last = last_request(situation.store.db), situation.store.ledger.last_trial(self.name)
        tried = last.recipe["traffic"].get("last_request", 0) if last and last.recipe else 0
        has_grown = seen - tried >= _GROWTH_THAT_REOPENS * min(tried, situation.settings.traffic.most_requests)
        recipe = situation.variant.recipe.but(
            traffic={"last_request": seen if has_grown else tried, "keep": _SHARE_KEPT}
        )
        return [Proposal(name=f"pseudo-labels for the surest {_SHARE_KEPT:.0%}", recipe=recipe)]

    def obstacle(self, situation: Situation) -> str | None:
        if (seen := last_request(situation.store.db)) < _FEWEST_REQUESTS:
            return f"needs {_FEWEST_REQUESTS} requests and has {seen}; give some to `godel observe`"
        return None

    def panel_for(self, proposal: Proposal) -> tuple[str, ...]:
        return RefitAxis.panel if proposal.requests else self.panel


def _more_requests(situation: Situation) -> list[Proposal]:
    """A refit of the adopted recipe, as with more examples. It has a turn of its own, so a flood blocks no lesson."""
    variant = situation.variant
    kept = min(last_request(situation.store.db), situation.settings.traffic.most_requests)
    count = used = variant.requests or variant.recipe["traffic"]["last_request"]
    while (grown := math.ceil(count * (1 + _GROWTH_THAT_REOPENS))) <= kept:
        count = grown
    proposal = Proposal(name=f"the same on {count:,} requests", recipe=variant.recipe, requests=count, once=count)
    return [proposal] if count > used else []
