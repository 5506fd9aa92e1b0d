"""The same recipe, on the corpus as edited."""

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal


def _proposals(situation: Situation) -> list[Proposal]:
    if situation.variant.corpus_revision == situation.corpus_revision:
        return []
    return [Proposal(name=f"corpus revision {situation.corpus_revision}", recipe=situation.variant.recipe)]


REFIT = Axis("refit", ("no_drift", "goals", "structure", "cost"), _proposals)
