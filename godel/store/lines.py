"""What a line of the ledger holds."""

from typing import Literal

from godel.message import Message
from godel.runtime.recipe import Recipe
from godel.settings import Cost

Outcome = Literal["adopted", "refused", "pending", "rolled_back", "removed", "retired"]

FORGET = "forget"
"""The axis of a line that retires variants, or that adopts a stand-in for one."""


class Verdict(Message):
    judge: str
    passed: bool
    reason: str
    finished: bool = True
    """False if the judge crashed or timed out, which no stored evidence can re-derive."""
    edition: int = 1
    """Of the judge. A later one may decide otherwise on the same evidence."""


class Summary(Message):
    """Out-of-fold figures of a variant, as users would get them, over the examples that the router did not select."""

    examples: int
    """Those with a route."""
    accuracy: float | None = None
    """Of `route`, *none* examples included."""
    coverage: float | None = None
    precision: float | None = None
    """The share that is `ready`, and the share of those that is right, arguments included."""
    whole_call: float | None = None
    """Of the examples that give their arguments: the share whose route and arguments are all right."""
    none_refused: float | None = None
    top_accuracy: float | None = None
    """Of `best`. A line of format 1 gives this as its `accuracy`, and as its `coverage` the share with a route."""
    terms: str | None = None
    """A digest of the user's terms that the figures rest on."""


class LedgerLine(Message):
    number: int = 0
    time: str
    axis: str
    proposal: str
    outcome: Outcome
    verdicts: tuple[Verdict, ...] = ()
    parent: str | None = None
    """The variant that was in force."""
    variant: str
    """The candidate or, in a rollback, the variant restored."""
    recipe: Recipe | None = None
    settles: int | None = None
    """The pending line that this one ends."""
    key: str | None = None
    body: int | None = None
    budget_axes: tuple[str, ...] | None = None
    """Those among which the budget of its body was divided. Lines of format 1 do not say."""
    level: float | None = None
    panel: tuple[str, ...] | None = None
    limits: Cost | None = None
    evidence: str | None = None
    summary: Summary | None = None
    held: int = 0
    """New labels that the candidate left out, for review."""
    imports: tuple[int, ...] = ()
    """Those that a refit was to take in."""
    undone: tuple[int, ...] = ()
    """The adoptions that a rollback or a removal took back."""
    shape: str | None = None
    """Of the episodes of a removed skill. Nights compile no more of that kind."""
    retired: tuple[str, ...] = ()
    erased: tuple[str, ...] = ()
    """Variants that held something of an erased text, and those of their artefacts that they no longer have."""
    redacted: bool = False
    """Whether a quote, or a digest that could confirm one, was taken out of its reasons and evidence."""

    @property
    def subject(self) -> str:
        """The proposal, in the user's terms."""
        if not self.imports:
            return self.proposal
        return f"import{'s' if self.imports[1:] else ''} {', '.join(map(str, self.imports))}"

    @property
    def moves_head(self) -> bool:
        return self.outcome in ("adopted", "rolled_back", "removed")

    @property
    def leaves_core_inert(self) -> bool:
        return bool(self.moves_head and self.recipe and self.recipe["core"].get("consulted") is False)
