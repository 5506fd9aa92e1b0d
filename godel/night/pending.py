"""The pending trial: a candidate that leads without proof, and waits for the user's labels."""

import math
from dataclasses import dataclass

from godel.axes import AXES
from godel.corpus.questions import bets
from godel.judges.betting import is_over, wealth_history
from godel.judges.statistics import Tally
from godel.messages import LedgerLine, Proposal, Turn
from godel.night.trial import Trial
from godel.store import Store

_LEAST_LEAD = 4
_LEAST_PROMISE = 0.5  # A lead of one standard error.


def promise(trial: Trial) -> float:
    """Half the square of its lead in standard errors, which is the log-wealth that such evidence would earn.

    0 for a lead too slight to spend the user's labels on.
    """
    if trial.evidence.pairs is None:
        return 0.0
    tally = Tally.of(trial.evidence.pairs)
    lead = tally.families_better - tally.families_worse
    earned = lead**2 / (2 * (tally.families_better + tally.families_worse)) if lead >= _LEAST_LEAD else 0.0
    return earned if earned >= _LEAST_PROMISE and tally.net > 0 else 0.0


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

    def turns(self, head: str, *, may_settle: bool) -> list[Turn]:
        """The turn that it needs, if any: to be settled, or to catch up with a refit."""
        line, settle = self.line, may_settle and self.is_over
        if not settle and self.fitted_beside == head:
            return []
        assert line.recipe is not None and line.body is not None
        return [
            Turn(
                axis=line.axis,
                proposal=Proposal(name=line.proposal, recipe=line.recipe),
                panel=AXES[line.axis].pending_panel if settle else (),
                key=f"settle {line.number}",
                parent=head,
                body=line.body,
                level=line.level,
                pending=line.number,
            )
        ]


def find_pending(store: Store) -> Pending | None:
    for number, variant, beside, promised in store.db.execute("SELECT line, variant, beside, promise FROM pending"):
        return Pending(store.ledger.line(number), variant, beside, promised, bets(store.db, number))
    return None
