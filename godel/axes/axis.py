"""What an axis is."""

from collections.abc import Callable
from dataclasses import dataclass

from godel.judges import JUDGES
from godel.messages import Proposal, Variant
from godel.settings import Settings

IMPROVEMENT_PANEL = ("paired", "goals", "structure", "cost")
PENDING_PANEL = ("betting", *IMPROVEMENT_PANEL[1:])


@dataclass(frozen=True)
class Situation:
    """All that an axis may base its proposals on. It is cheap to gather, so that `godel next` is."""

    variant: Variant
    settings: Settings
    corpus_revision: int
    last_request: int
    """Counts the unlabelled requests ever observed."""
    last_request_tried: int


@dataclass(frozen=True)
class Axis:
    name: str
    panel: tuple[str, ...]
    proposals: Callable[[Situation], list[Proposal]]
    """In the order in which they are tried."""
    obstacle: Callable[[Situation], str | None] = lambda _: None
    """Why it can propose nothing now, and how to change that."""

    def __post_init__(self) -> None:
        if not self.panel or not set(self.panel) <= set(JUDGES):
            raise ValueError(f"axis {self.name} needs a panel drawn from {list(JUDGES)}, got {self.panel}")

    @property
    def claims_improvement(self) -> bool:
        return bool({"paired", "calibration"} & set(self.panel))
