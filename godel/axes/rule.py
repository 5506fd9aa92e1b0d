"""Another way to turn the cores' opinions into an answer."""

from typing import get_args

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.settings import RuleName


def _proposals(situation: Situation) -> list[Proposal]:
    recipe = situation.variant.recipe
    forms = (True, False) if recipe.core else (False,)
    recipes = [recipe.but(rule=rule, consults_core=form) for form in forms for rule in get_args(RuleName)]
    return [Proposal(name=changed.rule_name, recipe=changed) for changed in recipes]


RULE = Axis("rule", ("no_harm", "calibration", "goals", "structure", "cost"), _proposals)
