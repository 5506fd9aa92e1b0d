"""The boundaries of the judges that tell new knowledge from damage."""

import pytest

from godel.axes import AXES
from godel.judges.consistent import causes, consistent
from godel.judges.coverage import coverage
from godel.judges.evidence import Clashes, Contradiction, Overlap
from godel.judges.new_rows import new_rows
from godel.judges.no_drift import no_drift
from godel.judges.restraint import restraint
from tests.helpers import changes, pairs_of
from tests.judges.test_judges import QUIET, TALK

TWIN = Overlap(route=9, is_new=True, rows=10, other=1, given_other=4, given_any=4, both=20, confused=5)


def contradicted(routes, relabelled=True, sure=100, **more):
    """One family for each of `routes`."""
    found = [Contradiction(text=n, family=n, was=was, now=9, relabelled=relabelled) for n, was in enumerate(routes)]
    return Clashes(contradictions=found, sure=dict.fromkeys(routes, sure), **more)


def kinds(clashes):
    found = [cause.kind for cause in causes(clashes)]
    assert consistent(clashes).passed == (not found)
    return found


def test_restraint_sits_on_every_panel_that_changes_answers():
    assert all(("restraint" in axis.panel) == axis.fits for axis in AXES.values())


@pytest.mark.parametrize(("routed", "refused", "passes"), [(9, 0, True), (10, 0, False), (10, 1, True), (3, 9, True)])
def test_restraint_allows_two_in_a_hundred_and_what_chance_explains(routed, refused, passes):
    assert restraint([TALK.but(newly_routed=routed, newly_refused=refused)]).passed == passes


def test_one_kind_of_stranger_hides_no_other_from_restraint():
    found = restraint([TALK.but(kind="none examples", newly_refused=90), TALK.but(count=0), TALK.but(newly_routed=10)])
    assert found == (
        False,
        "of 200 none examples, 0 newly get a route and 90 no longer do: p of a rise beyond 4 is 1 (must exceed 0.025); "
        "of 200 unrelated texts, 10 newly get a route and 0 no longer do: "
        "p of a rise beyond 4 is 0.016 (must exceed 0.025)",
    )


@pytest.mark.parametrize("gain", ["regained", "spared", "rightly_refused"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_lost_route_is_weighed_against_one_that_is_gained_or_rightly_withheld(gain, side):
    def passes(**counts):
        return coverage([QUIET.but(**counts), QUIET][:: 1 - 2 * side]).passed

    assert [passes(lost=15), passes(lost=16), passes(lost=16, **{gain: 1})] == [True, False, True]


def test_coverage_gives_the_measured_and_the_required_value():
    assert coverage([QUIET.but(lost=16, spared=1), QUIET.but(families=0)]).reason == (
        "against the router in force, 16 of 500 families lose their route, and 1 gain theirs or rightly get none: "
        "p of a loss beyond 10 is 0.062 (must exceed 0.025); against the first fit, unmeasured: no row can be scored"
    )


def test_with_nothing_to_score_a_judge_passes_and_says_unmeasured():
    findings = no_drift(pairs_of(), pairs_of()), new_rows(pairs_of()), restraint([TALK.but(count=0)])
    assert all(found.passed and "unmeasured" in found.reason for found in findings)
    assert [new_rows(changes(0, broken)).passed for broken in (5, 6)] == [True, False]


def test_many_relabelled_families_hold_an_import():
    assert [kinds(contradicted(range(1, 1 + count))) for count in (4, 5)] == [[], ["relabels"]]
    assert [kinds(contradicted(range(1, 7), brought=rows)) for rows in (600, 601)] == [["relabels"], []]
    assert kinds(contradicted(range(1, 9), relabelled=False)) == []


@pytest.mark.parametrize(
    ("lost", "relabelled", "sure", "held"),
    [(3, True, 6, True), (2, True, 2, False), (3, True, 7, False), (4, False, 4, False), (5, False, 10, True)],
)
def test_a_route_that_loses_half_of_its_sure_answers_holds_an_import(lost, relabelled, sure, held):
    assert causes(contradicted([1] * lost, relabelled, sure)) == [("takes over", lost, sure, 9, 1)] * held


@pytest.mark.parametrize(
    ("change", "new_routes", "held"),
    [
        ({}, 3, True),
        ({}, 4, False),
        ({"confused": 10}, 20, True),
        ({"confused": 9}, 20, False),
        ({"confused": 4}, 1, False),
        ({"given_other": 3}, 1, False),
        ({"rows": 5}, 1, True),
        ({"rows": 4}, 1, False),
        ({"is_new": False}, 1, False),
    ],
)
def test_a_new_route_that_cannot_be_told_from_an_old_one_holds_an_import(change, new_routes, held):
    assert kinds(Clashes(overlaps=[TWIN.but(**change)], new_routes=new_routes)) == ["renames"] * held


def test_rows_that_are_confidently_another_routes_and_a_file_cut_short_hold_an_import():
    old = TWIN.but(is_new=False)
    assert [kinds(Clashes(overlaps=[old.but(given_any=count)])) for count in (5, 6)] == [[], ["mislabels"]]
    assert [kinds(Clashes(removed=count, examples=100)) for count in (50, 51)] == [[], ["removes"]]


def test_the_reason_names_the_first_cause():
    assert consistent(contradicted(range(1, 6), sure=2, removed=9, examples=10)).reason == (
        "it gives another label to 5 of the 10 families whose answers were confident and right, "
        "and 1 more causes (needs few)"
    )
    assert consistent(contradicted([1])).reason == "1 confident, right answers are contradicted, which is few"
