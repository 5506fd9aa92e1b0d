"""What an axis is."""

from collections.abc import Callable
from dataclasses import dataclass

from godel.judges import JUDGES
from godel.messages import Proposal, Variant
from godel.settings import Settings

IMPROVEMENT_PANEL = ("paired", "goals", "structure", "cost")


@dataclass(frozen=True)
class Situation:
    """All that an axis may base its proposals on. It is cheap to gather, so that `godel next` is."""

    variant: Variant
    settings: Settings
    corpus_revision: int


@dataclass(frozen=True)
class Axis:
    name: str
    panel: tuple[str, ...]
    proposals: Callable[[Situation], list[Proposal]]
    """In the order in which they are tried."""

    def __post_init__(self) -> None:
        if not self.panel or not set(self.panel) <= set(JUDGES):
            raise ValueError(f"axis {self.name} needs a panel drawn from {list(JUDGES)}, got {self.panel}")

    @property
    def claims_improvement(self) -> bool:
        return bool({"paired", "calibration"} & set(self.panel))
