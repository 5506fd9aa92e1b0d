"""A written voter, together with the form of the rule that consults it."""

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.runtime.recipe import Core
from godel.runtime.variant import Variant
from godel.sandbox.program import Author


def with_core(variant: Variant, name: str, author: Author, submitted: str | None = None) -> Proposal:
    core = Core(author=author, search=variant.search.number, submitted=submitted)
    return Proposal(name=name, recipe=variant.recipe.but(core=core, consults_core=True))


def _proposals(situation: Situation) -> list[Proposal]:
    proposals = [with_core(situation.variant, "the composer's core", "godel")]
    if situation.settings.writer.url:
        proposals.append(with_core(situation.variant, f"a core by {situation.settings.writer.model}", "model"))
    return proposals


CORE = Axis("core", ("paired", "independent", "cheap", "repeats", "goals", "structure"), _proposals)
