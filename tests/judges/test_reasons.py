"""A reason gives the measured value, the required one, and what would have been enough."""

import pytest

from godel.judges.calibration import _what_would_do, calibration
from godel.judges.cost import cost
from godel.judges.evidence import Goals
from godel.judges.goals import goals
from godel.judges.no_drift import no_drift
from godel.judges.no_harm import no_harm
from godel.judges.paired import paired
from godel.judges.statistics import betting_test
from godel.judges.structure import structure
from godel.settings import Cost
from tests.helpers import changes, pairs_of
from tests.judges.test_judges import KEPT, LOST, SCALES, SOUND


def test_paired_passes_at_exactly_its_level():
    assert paired(changes(6, 0), 1 / 64) == (
        True,
        "6 fixed, 0 broken: net 6 (needs 4), χ² 4.17 (needs 3.84); "
        "6 families better, 0 worse: p 0.016 (needs 0.016 or less)",
    )


@pytest.mark.parametrize(
    ("pairs", "level", "advice"),
    [
        (changes(5, 0), 1 / 1024, "5 more fixed, in as many families, or about 95 more examples at this rate"),
        (changes(3, 3), 0.016, "10 more fixed, in as many families"),
        (changes(2050, 2000), 0.016, "89 more fixed, in as many families, or about 26,975 more examples at this rate"),
    ],
)
def test_paired_says_how_many_examples_a_lead_would_need(pairs, level, advice):
    assert paired(pairs, level).reason.endswith(f" or less). It would have taken {advice}")


def test_paired_names_no_growth_past_twentyfold():
    one_family = changes(60, 0, family=lambda _: 1)
    assert paired(one_family, 2**-21).reason.endswith("or about 3,136 more examples at this rate")
    assert paired(one_family, 2**-22).reason.endswith("21 more fixed, in as many families")


def test_no_harm():
    limit = "(a loss must stay under 3.84)"
    assert no_harm(changes(2, 0)) == (True, f"2 fixed, 0 broken: net loss 0 (at most 4), χ² 0.50 {limit}")
    assert no_harm(changes(1, 8)) == (
        False,
        f"1 fixed, 8 broken: net loss 7 (at most 4), χ² 4.00 {limit}. It would have taken 3 more fixed",
    )


def test_no_drift():
    assert no_drift(changes(0, 5).but(taken_by_new_routes=3), changes(0, 8)) == (
        False,
        "against the router in force, 0 fixed, 5 broken of 105: p of a loss 0.031 (must exceed 0.025), "
        "not counting 3 that new routes now answer; "
        "against the first fit, 0 fixed, 8 broken of 108: p of a loss 0.0039 (must exceed 0.025), "
        "which would have taken 3 fewer families broken",
    )


def doubting(mistakes, right=0, family=None):
    """The candidate is no longer confident of some mistakes, and of some right answers."""
    return pairs_of((mistakes, 0, 0, 1, 0), (right, 1, 1, 1, 0), (200, 1, 1, 1, 1), (20, 1, 1, 0, 0), family=family)


def test_calibration_passes_at_exactly_its_level_and_takes_a_family_as_one_bet():
    # Each mistake cost 5 and now costs 1, which is a gain of 0.8 of the most that can be lost.
    assert calibration(doubting(20, family=lambda row: row // 2), betting_test([0.8] * 10)) == (
        True,
        "gap -9.1% to 50.0% (must widen); confident 220 to 200 (needs over 176); "
        "loss 120 to 40 (must fall): p 0.02 (needs 0.02 or less)",
    )


@pytest.mark.parametrize(
    ("pairs", "advice"),
    [
        (doubting(4), "It would take about 891 more examples at this rate"),
        (doubting(1, right=3), "It would take many times as many examples at this rate"),
        (doubting(1, right=4), "No amount of evidence like this would be enough"),
        (changes(40, 0), "No amount of evidence like this would be enough"),
    ],
)
def test_calibration_says_what_would_be_enough(pairs, advice):
    passed, reason = calibration(pairs, 0.002)
    assert passed is False
    assert reason.endswith(f"(needs 0.002 or less). {advice}")


def test_calibration_extrapolates_up_to_a_p_of_nine_tenths():
    assert _what_would_do(0.9, 0.5, examples=100) == "It would take about 558 more examples at this rate"


def test_there_is_no_gap_unless_there_are_answers_of_both_kinds():
    assert calibration(pairs_of((10, 1, 1, 1, 0)), 0.002).reason.startswith("gap 0.0% to 0.0%")


def test_goals():
    replays = [KEPT, LOST, *[LOST.but(confident_before=False)] * 2, *[LOST.but(text=None)] * 4]
    harmful = "more newly wrong towards a route that is not read-only (needs 0)"
    assert goals(Goals(replays=replays, curiosity_has_veto=True)) == (
        False,
        f"8 goals, 6 protected: 5 lost (needs 0), 2 {harmful}",
    )
    assert goals(Goals(replays=replays, curiosity_has_veto=False)).reason == (
        f"8 goals, 6 protected: 1 lost (needs 0), 2 {harmful}; 4 curiosity goals broke, which have no veto over a refit"
    )


def test_structure():
    assert structure(SOUND.but(confident_before=0, confident_after=0)) == (
        True,
        "1 tensors and the logits are finite and well formed; 0 confident answers (needs 0)",
    )
    spoiled = SCALES.but(shape=(4,), finite=False, positive=False)
    tensors = [spoiled, SCALES.but(name="weights", positive=False)]
    assert structure(SOUND.but(tensors=tensors, finite_logits=False, confident_after=0)).reason.split("; ") == [
        "adapter.scales has shape (4,) (needs (3,))",
        "adapter.scales holds NaN or infinity (must be finite)",
        "adapter.scales holds 0 or less (must be positive)",
        "logits hold NaN or infinity (must be finite)",
        "0 confident answers (needs 1)",
    ]


def test_cost_rounds_to_the_nearest_million():
    spent = Cost(rank=4, resident_bytes=90_500_001, arithmetic=340_500_001)
    limits = Cost(rank=8, resident_bytes=510_500_001, arithmetic=1_200_500_001)
    assert cost(spent, limits) == (
        True,
        "rank 4 (at most 8), 91 MB resident (at most 511), 341 million operations a request (at most 1,201)",
    )
