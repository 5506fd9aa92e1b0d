"""The error budget: the level at which each trial on one body of evidence is tested.

The first paired trial gets 0.016. The tested axes that exist when the body begins share 0.024 equally, and the k-th
trial of each gets its share / (k(k+1)). The j-th draw on the reserve, by a pending trial or by an axis that came
later, gets 0.010 / (j(j+1)). So all levels sum to 0.05, however many axes there are.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Self

from godel.axes import AXES, rotation
from godel.axes.axis import claims_improvement
from godel.axes.refit import REFIT
from godel.runtime.variant import Body
from godel.store.ledger import Ledger

WHOLE_BUDGET = 0.05

_FIRST_PAIRED_TRIAL = 0.016
_ALL_AXES = 0.024
_RESERVE = 0.010
_NEW_SHARE_FOR_A_NEW_BODY = 0.25


@dataclass
class Budget:
    """What one body of evidence has spent."""

    axes: Sequence[str]
    """Those among which it was divided."""
    trials: Counter[str] = field(default_factory=Counter)
    """Finished ones, by axis."""
    pending: int = 0
    has_paired: bool = False

    @classmethod
    def of(cls, ledger: Ledger, body: Body) -> Self:
        trials = Counter(ledger.trials_by_axis(body.number))
        pending = sum(line.body == body.number for line in ledger.with_outcome("pending"))
        return cls(body.axes, trials, pending, any(name not in AXES or "paired" in AXES[name].panel for name in trials))

    def level_for(self, axis: str, panel: Sequence[str]) -> float | None:
        if not claims_improvement(panel):
            return None
        if "paired" in panel and not self.has_paired:
            return _FIRST_PAIRED_TRIAL
        if axis not in self.axes:
            return self.reserve_level()
        k = self.trials[axis] + 1
        return _ALL_AXES / len(self.axes) / (k * (k + 1))

    def reserve_level(self) -> float:
        j = 1 + self.pending + sum(count for axis, count in self.trials.items() if axis not in (REFIT, *self.axes))
        return _RESERVE / (j * (j + 1))

    def spend(self, axis: str, panel: Sequence[str]) -> float | None:
        level = self.level_for(axis, panel)
        self.trials[axis] += 1
        self.has_paired |= "paired" in panel
        return level

    def spend_on_pending(self) -> float:
        level = self.reserve_level()
        self.pending += 1
        return level


def tested_axes() -> tuple[str, ...]:
    return tuple(axis.name for axis in rotation() if claims_improvement(axis.panel))


def body_for(families: Collection[int], earlier: Body | None, axes: tuple[str, ...] = ()) -> Body:
    """Family ids only grow, so a family is new if its id is past the last one that the body began with."""
    if earlier is None:
        return Body(number=1, last_family=max(families, default=0), axes=axes)
    new = [family for family in families if family > earlier.last_family]
    if new and len(new) >= _NEW_SHARE_FOR_A_NEW_BODY * len(families):
        return Body(number=earlier.number + 1, last_family=max(new), axes=axes)
    return earlier
