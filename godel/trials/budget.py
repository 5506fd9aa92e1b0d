"""The error budget: the level at which each trial on one body of evidence is tested.

The first paired trial gets 0.016. Otherwise the k-th trial of each of six tested axes gets
0.004 / (k(k+1)), which sums to 0.004 an axis. The j-th pending test gets
0.010 / (j(j+1)). So all levels sum to 0.05.
"""

from collections.abc import Collection, Mapping

from godel.axes import AXES
from godel.axes.axis import Axis
from godel.runtime.variant import Body

WHOLE_BUDGET = 0.05
_FIRST_PAIRED_TRIAL = 0.016
_EACH_AXIS = 0.004
_PENDING_TESTS = 0.010
_NEW_SHARE_FOR_A_NEW_BODY = 0.25


def level_for(axis: Axis, trials: Mapping[str, int]) -> float | None:
    """`trials` counts the finished trials on this body, by axis."""
    if not axis.claims_improvement:
        return None
    paired_before = any("paired" in AXES[name].panel for name in trials if name in AXES)
    if "paired" in axis.panel and not paired_before:
        return _FIRST_PAIRED_TRIAL
    k = trials.get(axis.name, 0) + 1
    return _EACH_AXIS / (k * (k + 1))


def pending_level(earlier: int) -> float:
    """`earlier` counts the trials that became pending on this body."""
    return _PENDING_TESTS / ((earlier + 1) * (earlier + 2))


def body_for(families: Collection[int], earlier: Body | None) -> Body:
    """Family ids only grow, so a family is new if its id is past the last one that the body began with."""
    if earlier is None:
        return Body(number=1, last_family=max(families, default=0))
    new = [family for family in families if family > earlier.last_family]
    if new and len(new) >= _NEW_SHARE_FOR_A_NEW_BODY * len(families):
        return Body(number=earlier.number + 1, last_family=max(new))
    return earlier
