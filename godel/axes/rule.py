"""Another way to turn the opinions into an answer."""

from typing import get_args

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.settings import RuleName


class RuleAxis(Axis):
    name, place, panel = "rule", 20, ("no_harm", "calibration", "restraint", "goals", "structure", "cost")

    def proposals(self, situation: Situation) -> list[Proposal]:
        """Where there is a written core, each rule also has a form that consults it."""
        recipe, forms = situation.variant.recipe, {"": situation.variant.recipe}
        if "core" in recipe:
            forms = {"+core": recipe.but(core={"consulted": True}), "": recipe.but(core={"consulted": False})}
        return [
            Proposal(name=rule + suffix, recipe=form.but(rule={"name": rule}))
            for suffix, form in forms.items()
            for rule in get_args(RuleName)
        ]
