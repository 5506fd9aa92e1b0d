"""The same recipe, on the corpus as edited: first the lessons, then each waiting import by itself."""

from collections.abc import Collection

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.corpus.imports import waiting_imports
from godel.store.tables.state import corpus_state

REFIT = "refit"

# More than this are first tried together, to save as many refits.
_MOST_TRIED_ONLY_APART = 4


def subject(imports: Collection[int]) -> str:
    """What a refit is about. A night gives each subject one turn."""
    return f"{REFIT} of {sorted(imports)}"


class RefitAxis(Axis):
    name, place = REFIT, 0
    panel = ("no_drift", "coverage", "new_rows", "restraint", "goals", "structure", "cost")

    def proposals(self, situation: Situation) -> list[Proposal]:
        corpus, variant = corpus_state(situation.store.db), situation.variant
        waiting = {one.number: one.revision for one in waiting_imports(situation.store.db)}
        subjects: list[dict[int, int]] = [{}] if variant.corpus_revision < corpus.due else []
        subjects += [waiting] if len(waiting) > _MOST_TRIED_ONLY_APART else []
        subjects += [{number: since} for number, since in waiting.items()]
        # Any edit gives another try: a changed pin or declaration may lift a refusal.
        return [
            Proposal(
                name=f"corpus revision {corpus.revision}",
                recipe=variant.recipe,
                imports=imports,
                once=f"{corpus.edits} {imports}" if imports else corpus.edits,
            )
            for imports in subjects
        ]

    def note(self, situation: Situation, untried: int) -> str:
        if untried:
            return "the corpus has changed"
        if not self.proposals(situation):
            return "the router is fitted on the corpus as it stands"
        return "the refit of the corpus as it stands was refused; edit the corpus to get another"

    def panel_for(self, proposal: Proposal) -> tuple[str, ...]:
        return ("consistent", *self.panel) if proposal.imports else self.panel
