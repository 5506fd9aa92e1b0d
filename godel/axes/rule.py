"""Another way to turn the cores' opinions into an answer."""

from typing import get_args

from godel.axes.axis import Axis, Situation
from godel.messages import Proposal, RuleName


def _proposals(situation: Situation) -> list[Proposal]:
    return [Proposal(name=rule, recipe=situation.variant.recipe.but(rule=rule)) for rule in get_args(RuleName)]


RULE = Axis("rule", ("no_harm", "calibration", "goals", "structure", "cost"), _proposals)
