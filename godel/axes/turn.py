"""What an axis proposes, and the turn in which that is tried."""

from godel.message import Message
from godel.runtime.recipe import Recipe
from godel.sandbox.program import Program


class Proposal(Message):
    name: str
    recipe: Recipe
    program: Program | None = None
    """One that is written already."""
    episodes: tuple[int, ...] = ()
    """Like episodes, to compile a skill from."""
    imports: dict[int, int] = {}
    """The waiting imports that a refit takes in, each with the revision since which it has waited."""
    requests: int | None = None
    """If given, the turn is a refit, on this many unlabelled requests."""
    once: str | int | None = None
    """If given, the proposal is tried once for this value, whatever the recipe and the corpus."""


class Turn(Message):
    """One proposal of one axis, to be tried against the variant in force."""

    axis: str
    proposal: Proposal
    panel: tuple[str, ...]
    key: str
    """Equal for turns that count as the same try."""
    fits: bool = True
    """If not, the candidate is the router in force with one program more."""
    parent: str | None = None
    body: int | None = None
    budget_axes: tuple[str, ...] | None = None
    level: float | None = None
    """What the error budget grants, if the proposal claims an improvement."""
    pending: int | None = None
    """The ledger line of the pending trial that this turn settles or, with no panel, only refits."""
    keeps_adapters: bool = True
    """If not, a stand-in trains its deep adapters again."""
    needs_approval: bool = False
    """Even if every judge agrees, the program stays a draft."""
