"""What an axis is."""

from collections.abc import Callable, Sized
from dataclasses import dataclass

from godel.axes.turn import Proposal
from godel.corpus.episodes import LikeEpisodes
from godel.judges import JUDGES
from godel.runtime.variant import Variant
from godel.settings import Settings

IMPROVEMENT_PANEL = ("paired", "goals", "structure", "cost")


@dataclass(frozen=True)
class Situation:
    """All that an axis may base its proposals on. It is cheap to gather, so that `godel next` is."""

    variant: Variant
    settings: Settings
    corpus_revision: int
    last_request: int
    """Counts the unlabelled requests ever observed."""
    last_request_tried: int
    like_episodes: list[LikeEpisodes]
    route_names: set[str]
    tools: str
    """Changes when tools are added or declared."""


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

    def panel_for(self, episodes: Sized) -> tuple[str, ...]:
        """A replay takes no arguments, so a judge on an unseen episode could not fail it."""
        return (*self.panel, "reproduces") if len(episodes) > 1 else self.panel

    @property
    def pending_panel(self) -> tuple[str, ...]:
        return tuple("betting" if judge == "paired" else judge for judge in self.panel)

    @property
    def claims_improvement(self) -> bool:
        return bool({"paired", "calibration"} & set(self.panel))
