"""The same recipe, on the corpus as edited."""

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.store.tables.state import corpus_state

REFIT = "refit"


class RefitAxis(Axis):
    name, place, panel = REFIT, 0, ("no_drift", "goals", "structure", "cost")

    def proposals(self, situation: Situation) -> list[Proposal]:
        corpus = corpus_state(situation.store.db)
        if situation.variant.corpus_revision == corpus.revision:
            return []
        # A changed pin or declaration may lift a refusal.
        return [Proposal(name=f"corpus revision {corpus.revision}", recipe=situation.variant.recipe, once=corpus.edits)]

    def note(self, situation: Situation, untried: int) -> str:
        if untried:
            return "the corpus has changed"
        if not self.proposals(situation):
            return "the router is fitted on the corpus as it stands"
        return "the refit of the corpus as it stands was refused; edit the corpus to get another"
