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
        "the first of 2 causes (needs few)"
    )
    assert consistent(contradicted([1])).reason == "it contradicts 1 of the confident, right answers (needs few)"


@pytest.mark.parametrize(
    ("clashes", "cause", "words"),
    [
        (
            Clashes(overlaps=[TWIN], new_routes=1),
            ("renames", 4, 10, 9, 1),
            "a new route is an old one by another name: 4 of its 10 rows get that one now",
        ),
        (
            Clashes(overlaps=[TWIN.but(is_new=False, given_any=7)]),
            ("mislabels", 7, 10, 9, 1),
            "7 of its 10 rows for one route are confidently another's",
        ),
        (
            contradicted([1] * 3, sure=4),
            ("takes over", 3, 4, 9, 1),
            "a route loses 3 of its 4 families whose answers were confident and right",
        ),
        (Clashes(removed=9, examples=10), ("removes", 9, 10, None, None), "it removes 9 of the 10 examples"),
    ],
)
def test_each_cause_has_its_figures_and_its_words(clashes, cause, words):
    assert (causes(clashes), consistent(clashes).reason) == ([cause], f"{words} (needs few)")


def test_a_route_that_is_taken_over_names_its_main_taker_unless_another_cause_explains_it():
    lost = [Contradiction(text=n, family=n, was=1, now=now, relabelled=True) for n, now in enumerate((9, 2, 2))]
    clashes = Clashes(contradictions=lost, sure={1: 4})
    assert [cause.route for cause in causes(clashes)] == [2]
    assert kinds(clashes.but(removed=9, examples=10)) == ["removes"]


def test_once_one_new_name_is_certain_the_possible_ones_are_named_too():
    overlaps = [TWIN.but(route=route, confused=confused) for route, confused in ((7, 10), (8, 2), (9, 1))]
    assert [cause.route for cause in causes(Clashes(overlaps=overlaps, new_routes=3))] == [7, 8]


def test_no_loss_has_a_p_of_one_and_no_evidence_passes():
    assert "is 1 (must" in restraint([TALK]).reason and coverage([QUIET, QUIET]).reason.count("is 1 (must") == 2
    assert coverage([QUIET.but(families=0)] * 2).passed is True
    assert restraint([]).reason == "unmeasured: nothing is known to need no route"
    assert new_rows(pairs_of()).reason == "against the router in force, unmeasured: no row can be scored"
