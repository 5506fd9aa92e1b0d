"""A written voter, together with the form of the rule that consults it."""

from godel.axes.axis import Axis, Situation
from godel.axes.turn import Proposal
from godel.message import digest_of
from godel.runtime.variant import Variant
from godel.sandbox.program import Author, Program


class CoreAxis(Axis):
    name, place, panel = "core", 70, ("paired", "independent", "cheap", "repeats", "restraint", "goals", "structure")

    def proposals(self, situation: Situation) -> list[Proposal]:
        proposals = [_with_core(situation.variant, "the composer's core", "godel")]
        if situation.settings.writer.url:
            proposals.append(_with_core(situation.variant, f"a core by {situation.settings.writer.model}", "model"))
        return proposals

    def note(self, situation: Situation, untried: int) -> str:
        return "unknown until a night has written one" if untried else super().note(situation, untried)

    def submission(self, variant: Variant, program: Program) -> Proposal:
        return _with_core(variant, program.name, "person", digest_of(program.source.encode())).but(program=program)


def _with_core(variant: Variant, name: str, author: Author, submitted: str | None = None) -> Proposal:
    core = {"author": author, "search": variant.search.number, "submitted": submitted, "consulted": True}
    return Proposal(name=name, recipe=variant.recipe.but(core=core))
