"""`godel rollback`."""

from typing import TYPE_CHECKING

from godel.settings import load_settings
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.trials.adopter import Adopter
from godel.trials.replacement import stand_in_turn

if TYPE_CHECKING:
    from godel.parts.runner import Progress


def roll_back(
    store: Store, number: int | None = None, progress: "Progress | None" = None
) -> tuple[LedgerLine, LedgerLine | None]:
    """Its line and, if the variant was retired, the line of the stand-in that was fitted from its recipe."""
    adopter, settings = Adopter(store), load_settings(store.home)
    turn = stand_in_turn(store, settings, store.artefacts.variant(adopter.rollback_target(number)))
    if turn is None:
        return adopter.rollback(number), None
    from godel.night.day_crew import DayCrew

    crew = DayCrew(store, settings, progress)
    line = adopter.rollback(number, (trial := crew.propose(turn), crew.judge(trial)))
    return line, store.ledger.line(line.number + 1)
