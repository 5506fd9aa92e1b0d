"""What an axis is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from godel.axes.turn import Proposal
from godel.judges import JUDGES
from godel.runtime.variant import Variant
from godel.sandbox.program import Program
from godel.settings import Settings
from godel.store import Store

AXES: dict[str, "Axis"] = {}
"""Every subclass, by its name."""

IMPROVEMENT_PANEL = ("paired", "restraint", "goals", "structure", "cost")


@dataclass(frozen=True)
class Situation:
    """All that an axis may base its proposals on. It should read little of the store, so that `godel next` is quick."""

    store: Store
    settings: Settings
    variant: Variant


class Axis:
    name: ClassVar[str]
    panel: ClassVar[tuple[str, ...]]
    place: ClassVar[int] = 100
    """In the rotation. 0 keeps it out."""
    fits: ClassVar[bool] = True
    """If not, its candidate is the router in force with one program more."""
    needs_approval: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if not cls.panel or not set(cls.panel) <= set(JUDGES):
            raise ValueError(f"axis {cls.name} needs a panel drawn from {list(JUDGES)}, got {cls.panel}")
        AXES[cls.name] = cls()

    def proposals(self, situation: Situation) -> list[Proposal]:
        """In the order in which they are tried."""
        return []

    def obstacle(self, situation: Situation) -> str | None:
        """Why it can propose nothing now, and how to change that."""
        return None

    def note(self, situation: Situation, untried: int) -> str:
        """What it has left to try, in words."""
        return f"{untried} to try" if untried else "every proposal was tried on this recipe and these examples"

    def submission(self, variant: Variant, program: Program) -> Proposal:
        """For a program of the kind that has this axis's name."""
        return Proposal(name=program.name, recipe=variant.recipe, program=program)

    def panel_for(self, proposal: Proposal) -> tuple[str, ...]:
        return self.panel


def claims_improvement(panel: Sequence[str]) -> bool:
    return "paired" in panel or "calibration" in panel
