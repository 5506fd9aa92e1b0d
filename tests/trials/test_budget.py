from collections import Counter

import pytest

from godel.axes import AXES
from godel.axes.axis import Axis
from godel.runtime.variant import Body
from godel.trials import budget
from godel.trials.budget import WHOLE_BUDGET, Budget, body_for
from tests.trials.unfitted import FIRST, refuse, trial_of, turn_of, with_day_zero

SIX = budget.tested_axes()
PAIRED = ("paired",)


def level(axis, has_paired=False, **trials):
    return Budget(SIX, Counter(trials), has_paired=has_paired).level_for(axis, AXES[axis].panel)


def test_levels_follow_the_ledger():
    assert level("adapter", refit=9, rule=2) == 0.016
    assert level("adapter", has_paired=True, adapter=1) == 0.004 / 6
    assert level("rule") == 0.004 / 2
    assert level("rule", has_paired=True, adapter=5, rule=2) == 0.004 / 12
    assert level("refit") is None


def test_an_axis_never_spends_more_than_its_share():
    assert 0.0039 < sum(level("rule", rule=k) for k in range(10_000)) < 0.004


def test_pending_trials_and_axes_that_came_later_share_the_reserve():
    spent = Budget(SIX, Counter(refit=4), has_paired=True)
    levels = [spent.spend_on_pending(), spent.spend("newcomer", PAIRED), spent.spend_on_pending()]
    assert levels == [0.01 / 2, 0.01 / 6, 0.01 / 12]


@pytest.mark.parametrize(("first", "later"), [(SIX, ()), ((*SIX, "seventh"), ()), (SIX, ("seventh", "eighth"))])
def test_all_levels_sum_to_no_more_than_the_whole_budget_however_many_axes_come(first, later):
    spent = Budget(first)
    total = sum(spent.spend(axis, PAIRED) for axis in (*first, *later) * 300)
    assert 0.045 < total + sum(spent.spend_on_pending() for _ in range(300)) <= WHOLE_BUDGET == 0.05


def test_a_body_may_begin_with_no_families_and_none_renew_no_body():
    assert body_for([], None) == Body(number=1, last_family=0)
    assert body_for([], Body(number=3, last_family=9)) == Body(number=3, last_family=9)


def test_a_new_body_begins_when_a_quarter_of_the_families_are_new():
    first = body_for(range(1, 76), None)
    assert body_for(range(1, 100), first) == first
    assert body_for(range(1, 101), first) == Body(number=2, last_family=100)


@pytest.mark.parametrize("panel", [(), ("nobody",)])
def test_an_axis_needs_a_panel(panel):
    with pytest.raises(ValueError, match="needs a panel"):
        type("New", (Axis,), {"name": "new", "panel": panel})


def test_a_body_keeps_the_axes_among_which_it_was_divided():
    first = body_for([1], None, ("rule",))
    assert (first.axes, body_for([1, 2], first, ("deep",)).axes) == (("rule",), ("deep",))
    assert set(budget.tested_axes()) == {"adapter", "rule", "traffic", "deep", "encoder", "core"}


@pytest.mark.parametrize(("axis", "has_paired"), [("rule", False), ("adapter", True), ("since removed", True)])
def test_the_first_paired_level_is_granted_once(empty, axis, has_paired):
    store = with_day_zero(empty)
    refuse(store, trial_of(store, turn_of(store, "tried", axis=axis)))
    spent = Budget.of(store.ledger, FIRST)
    spent.spend("rule", AXES["rule"].panel)
    assert spent.has_paired is has_paired
