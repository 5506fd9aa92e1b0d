"""The pending trial: a candidate that leads without proof, and waits for the user's labels."""

import math
from dataclasses import dataclass

from godel.axes.turn import Proposal, Turn
from godel.judges.betting import is_over, wealth_history
from godel.judges.statistics import Tally
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.store.tables.pending import pending_row
from godel.store.tables.questions import bets
from godel.trials.trial import Trial

_LEAST_LEAD = 4
_LEAST_PROMISE = 0.5  # A lead of one standard error.


def promise(trial: Trial) -> float:
    """Half the square of its lead in standard errors, which is the log-wealth that such evidence would earn.

    0 for a lead too slight to spend the user's labels on.
    """
    served = trial.evidence.pairs
    if served is None or Tally.of(served).net <= 0:
        return 0.0
    tally = Tally.of(trial.evidence.rankings or served)  # Its bets will be on the top route.
    lead = tally.families_better - tally.families_worse
    earned = lead**2 / (2 * (tally.families_better + tally.families_worse)) if lead >= _LEAST_LEAD else 0.0
    return earned if earned >= _LEAST_PROMISE and tally.net > 0 else 0.0


def pending_panel(line: LedgerLine) -> tuple[str, ...]:
    """The panel that refused it, with the user's labels in place of the paired test."""
    return tuple("betting" if verdict.judge == "paired" else verdict.judge for verdict in line.verdicts)


@dataclass(frozen=True)
class Pending:
    line: LedgerLine
    variant: str
    """The candidate, as last refitted."""
    fitted_beside: str | None
    """The variant that was in force then."""
    promise: float
    bets: list[int]

    @property
    def level(self) -> float:
        assert self.line.level is not None
        return self.line.level

    @property
    def is_over(self) -> bool:
        return is_over(self.bets, self.level)

    def gives_way_to(self, promise: float, level: float) -> bool:
        """Whether a newcomer starts nearer to its goal than this trial now is to its own."""
        return promise + math.log(level) > self.promise + wealth_history(self.bets)[-1] + math.log(self.level)

    def next_turn(self, head: str) -> Turn | None:
        """To be settled if its bets are over, or else to catch up with a refit."""
        return self._turn(head, pending_panel(self.line)) if self.is_over else self.refit(head)

    def refit(self, head: str) -> Turn | None:
        return None if self.fitted_beside == head else self._turn(head, panel=())

    def _turn(self, head: str, panel: tuple[str, ...]) -> Turn:
        line = self.line
        assert line.recipe is not None and line.body is not None
        return Turn(
            axis=line.axis,
            proposal=Proposal(name=line.proposal, recipe=line.recipe),
            panel=panel,
            key=f"settle {line.number}",
            parent=head,
            body=line.body,
            budget_axes=line.budget_axes,
            level=line.level,
            pending=line.number,
        )


def find_pending(store: Store) -> Pending | None:
    if (row := pending_row(store.db)) is None:
        return None
    return Pending(store.ledger.line(row[0]), *row[1:], bets(store.db, row[0]))


def dropped_for(store: Store, line: LedgerLine) -> LedgerLine | None:
    """The line that ended a pending trial unjudged to make way for this one. The Adopter writes the two together."""
    before = store.ledger.line(line.number - 1)
    return before if before.settles and before.evidence is None else None
