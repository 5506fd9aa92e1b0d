import pytest

from godel.axes import AXES, ROTATION
from godel.axes.axis import Axis
from godel.runtime.variant import Body
from godel.trials.budget import WHOLE_BUDGET, body_for, level_for, pending_level


def test_levels_follow_the_ledger():
    adapter, rule = AXES["adapter"], AXES["rule"]
    assert level_for(adapter, {"init": 1, "refit": 9, "rule": 2}) == 0.016
    assert level_for(adapter, {"adapter": 1}) == 0.004 / 6
    assert level_for(rule, {}) == 0.004 / 2
    assert level_for(rule, {"adapter": 5, "rule": 2}) == 0.004 / 12
    assert level_for(AXES["refit"], {}) is None


def test_an_axis_never_spends_more_than_its_share():
    assert 0.0039 < sum(level_for(AXES["rule"], {"rule": k}) for k in range(10_000)) < 0.004


def test_pending_tests_have_a_share_of_their_own():
    assert [pending_level(earlier) for earlier in range(3)] == [0.01 / 2, 0.01 / 6, 0.01 / 12]


def test_all_levels_sum_to_no_more_than_the_whole_budget():
    tested = [axis for axis in ROTATION if axis.claims_improvement]
    later = sum(level_for(axis, {"adapter": 0, axis.name: k}) for axis in tested for k in range(200))
    total = level_for(AXES["adapter"], {}) + later + sum(map(pending_level, range(200)))
    assert 0.0498 < total <= WHOLE_BUDGET == 0.05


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
        Axis("new", panel, lambda situation: [])
