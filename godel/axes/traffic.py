"""Pseudo-labels from unlabelled requests that look in scope."""

from godel.axes.axis import IMPROVEMENT_PANEL, Axis, Situation
from godel.axes.turn import Proposal
from godel.runtime.recipe import Traffic

_FEWEST_REQUESTS = 200
_GROWTH_THAT_REOPENS = 0.25
_SHARE_KEPT = 0.9


def _proposals(situation: Situation) -> list[Proposal]:
    seen, tried = situation.last_request, situation.last_request_tried
    pool = min(tried, situation.settings.traffic.most_requests)
    last_request = seen if seen - tried >= _GROWTH_THAT_REOPENS * pool else tried
    recipe = situation.variant.recipe.but(traffic=Traffic(last_request=last_request, keep=_SHARE_KEPT))
    return [Proposal(name=f"pseudo-labels for the surest {_SHARE_KEPT:.0%}", recipe=recipe)]


def _obstacle(situation: Situation) -> str | None:
    if situation.last_request < _FEWEST_REQUESTS:
        return f"needs {_FEWEST_REQUESTS} requests and has {situation.last_request}; give some to `godel observe`"
    return None


TRAFFIC = Axis("traffic", IMPROVEMENT_PANEL, _proposals, _obstacle)
