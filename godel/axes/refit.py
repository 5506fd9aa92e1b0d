"""The same recipe, on the corpus as edited: each waiting import by itself, then any lessons that none took along."""

from collections.abc import Collection

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.runtime.variant import Variant
from godel.store.tables.imports import State, all_imports
from godel.store.tables.state import corpus_state

REFIT = "refit"

# More than this are first tried together, to save as many refits.
_MOST_TRIED_ONLY_APART = 4


def subject(imports: Collection[int]) -> str:
    """What a refit is about."""
    return f"{REFIT} of {sorted(imports)}"


def _lacks_detector(variant: Variant) -> bool:
    return "detector" in variant.recipe and "detector" not in variant.stages


class RefitAxis(Axis):
    name, place = REFIT, 0
    panel = ("no_drift", "coverage", "new_rows", "restraint", "goals", "structure", "cost")

    def proposals(self, situation: Situation) -> list[Proposal]:
        corpus, variant = corpus_state(situation.store.db), situation.variant
        imports = all_imports(situation.store.db)
        waiting = {one.number: one.revision for one in imports if one.state == State.WAITING}
        untried = {one.number: one.revision for one in imports if one.state == State.WAITING and not one.line}
        subjects = [untried] if len(untried) > _MOST_TRIED_ONLY_APART else []
        subjects += [{number: since} for number, since in waiting.items()]
        subjects += [{}] if variant.corpus_revision < corpus.due or _lacks_detector(variant) else []
        # Any edit gives another try: a changed pin or declaration may lift a refusal.
        edits = f"{corpus.edits} with a detector" if _lacks_detector(variant) else corpus.edits
        return [
            Proposal(
                name=f"corpus revision {corpus.revision}",
                recipe=variant.recipe,
                imports=taken,
                once=f"{corpus.edits} {taken} {variant.corpus_revision}" if taken else edits,
            )
            for taken in subjects
        ]

    def note(self, situation: Situation, untried: int) -> str:
        if untried:
            return (
                "the router has no request detector yet"
                if _lacks_detector(situation.variant)
                else "the corpus has changed"
            )
        if not self.proposals(situation):
            return "the router is fitted on the corpus as it stands"
        return "the refit of the corpus as it stands was refused; edit the corpus to get another"

    def panel_for(self, proposal: Proposal) -> tuple[str, ...]:
        return ("consistent", *self.panel) if proposal.imports else self.panel
