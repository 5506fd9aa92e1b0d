import re

import numpy as np
import pytest

from godel import judges
from godel.axes import AXES
from godel.judges import JUDGES, is_current, judge
from godel.judges.calibration import calibration
from godel.judges.cost import cost
from godel.judges.evidence import Clashes, Evidence, GoalReplay, Goals, Silence, Strangers, Structure, Tensor
from godel.judges.goals import goals
from godel.judges.no_drift import no_drift
from godel.judges.no_harm import no_harm
from godel.judges.paired import paired
from godel.judges.structure import structure
from godel.settings import Cost
from godel.store.lines import Verdict
from tests.helpers import changes, pairs_of

LIMITS = Cost(rank=8, resident_bytes=100, arithmetic=100)
SCALES = Tensor(name="adapter.scales", shape=(3,), expected=(3,), finite=True, positive=True)
SOUND = Structure(tensors=[SCALES], finite_logits=True, confident_before=5, confident_after=1)
KEPT = GoalReplay(
    text=1, route=1, right_before=True, confident_before=True, right_after=True, route_after=1, harmless_after=False
)
LOST = KEPT.but(right_after=False, route_after=2)
BETTER_CALIBRATED = ((200, 1, 1, 1, 1), (40, 0, 0, 1, 0), (20, 1, 1, 0, 0), (20, 0, 0, 0, 0))
QUIET = Silence(families=500, lost=0, regained=0, spared=0, rightly_refused=0)
TALK = Strangers(kind="unrelated texts", count=200, newly_routed=0, newly_refused=0)
GOOD = Evidence(
    level=0.016,
    pairs=pairs_of(*BETTER_CALIBRATED, (10, 0, 1, 0, 0)),
    rankings=changes(10, 0),
    first_pairs=changes(0, 0),
    new_pairs=changes(0, 0),
    silences=[QUIET, QUIET],
    strangers=[TALK],
    clashes=Clashes(),
    goals=Goals(replays=[KEPT], curiosity_has_veto=True),
    structure=SOUND,
    cost=LIMITS,
    limits=LIMITS,
)


@pytest.mark.parametrize(
    ("name", "axis", "spoiled"),
    [
        ("paired", "adapter", {"pairs": changes(5, 0)}),
        ("goals", "adapter", {"goals": Goals(replays=[LOST], curiosity_has_veto=True)}),
        ("structure", "adapter", {"structure": SOUND.but(finite_logits=False)}),
        ("cost", "adapter", {"cost": LIMITS.but(rank=9)}),
        ("no_harm", "rule", {"pairs": pairs_of(*BETTER_CALIBRATED, (5, 1, 0, 0, 0))}),
        ("calibration", "rule", {"pairs": changes(0, 0)}),
        ("restraint", "adapter", {"strangers": [TALK.but(newly_routed=20)]}),
        ("coverage", "refit", {"silences": [QUIET, QUIET.but(lost=30)]}),
        ("new_rows", "refit", {"new_pairs": changes(0, 6)}),
        ("no_drift", "refit", {"first_pairs": changes(0, 6)}),
    ],
)
def test_each_judge_can_be_the_only_one_to_say_no(name, axis, spoiled):
    panel = AXES[axis].panel
    assert all(judge(member, GOOD).passed for member in panel)
    assert [member for member in panel if not judge(member, GOOD.but(**spoiled)).passed] == [name]


@pytest.mark.parametrize("name", JUDGES)
def test_a_judge_without_evidence_has_not_passed(name):
    verdict = judge(name, Evidence())
    assert not verdict.passed
    assert "lacks evidence" in verdict.reason


def test_a_judge_that_crashes_has_not_passed():
    verdict = judge("paired", GOOD.but(pairs=changes(9, 0).but(family=[1])))
    assert verdict == Verdict(
        judge="paired", passed=False, reason="did not finish: crashed with ValueError", finished=False
    )


def test_a_verdict_names_all_the_evidence_that_is_lacking():
    assert judge("paired", Evidence()) == Verdict(judge="paired", passed=False, reason="lacks evidence: pairs, level")


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("paired", ["right_before"]),
        ("calibration", ["confident_before"]),
        ("calibration", ["confident_after"]),
        ("calibration", ["right_before", "confident_before"]),
    ],
)
def test_columns_of_unequal_length_never_pass(name, columns):
    longer = {column: [*getattr(GOOD.pairs, column), True] for column in columns}
    assert not judge(name, GOOD.but(pairs=GOOD.pairs.but(**longer))).finished


def test_evidence_survives_storage():
    assert Evidence.unpack(GOOD.packed()) == GOOD


def test_six_to_none_passes_and_five_to_none_does_not():
    assert paired(changes(6, 0), 0.016).passed
    assert not paired(changes(5, 0), 0.016).passed
    assert not paired(changes(5, 0), 0.5).passed, "χ² must refuse it at any level"


def test_sixty_fixed_in_one_family_is_one_piece_of_evidence():
    assert not paired(changes(60, 0, family=lambda _: 1), 0.016).passed


def test_the_budget_can_refuse_what_chi_squared_passes():
    assert not paired(changes(6, 0), 0.002).passed


def test_a_significant_loss_is_no_win():
    assert not paired(changes(0, 30), 0.016).passed


@pytest.mark.parametrize(("fixed", "broken"), [(5, 0), (20, 12), (3, 30), (0, 0)])
def test_a_refusal_names_the_least_evidence_that_would_have_done(fixed, broken):
    more = int(re.search(r"taken (\d+) more fixed", paired(changes(fixed, broken), 0.002).reason)[1])
    assert paired(changes(fixed + more, broken), 0.002).passed
    assert not paired(changes(fixed + more - 1, broken), 0.002).passed


def test_no_harm_refuses_a_loss_that_is_not_significant():
    passed, reason = no_harm(changes(4, 10))
    assert not passed
    assert "χ² 1.79" in reason
    assert no_harm(changes(0, 4)).passed
    assert not no_harm(changes(0, 5)).passed


def test_a_wider_gap_from_spoiled_unconfident_answers_is_refused():
    passed, reason = calibration(pairs_of((200, 1, 1, 1, 1), (40, 1, 0, 0, 0), (10, 0, 0, 0, 0)), 0.016)
    assert "gap 20.0% to 100.0%" in reason
    assert not passed


def test_a_rule_must_keep_over_four_fifths_of_its_confident_answers():
    def dropping(mistakes):
        return pairs_of((200, 1, 1, 1, 1), (mistakes, 0, 0, 1, 0), (20, 1, 1, 0, 0))

    assert calibration(dropping(49), 0.016).passed
    assert not calibration(dropping(50), 0.016).passed


def test_a_small_gain_in_calibration_is_not_yet_proof():
    passed, reason = calibration(pairs_of((200, 1, 1, 1, 1), (4, 0, 0, 1, 0), (20, 1, 1, 0, 0)), 0.002)
    assert not passed
    assert "more examples" in reason


def test_drift_is_measured_against_both_routers_with_families_as_the_unit():
    same = changes(0, 0)
    assert no_drift(changes(0, 5), changes(0, 5)).passed
    assert not no_drift(changes(0, 6), same).passed
    assert not no_drift(same, changes(0, 6)).passed
    assert no_drift(changes(0, 10, family=lambda row: row // 10), same).passed


@pytest.mark.parametrize(
    ("goal", "curiosity_has_veto", "passes"),
    [
        (KEPT, True, True),
        (LOST.but(harmless_after=True), True, False),
        (LOST.but(confident_before=False), True, False),
        (LOST.but(confident_before=False, harmless_after=True), True, True),
        (LOST.but(right_before=False), True, True),
        (LOST.but(text=None), True, False),
        (LOST.but(text=None), False, True),
        (LOST, False, False),
    ],
)
def test_which_goals_have_a_veto(goal, curiosity_has_veto, passes):
    assert goals(Goals(replays=[KEPT, goal], curiosity_has_veto=curiosity_has_veto)).passed == passes


@pytest.mark.parametrize(
    "fault",
    [
        {"tensors": [SCALES.but(shape=(4,))]},
        {"tensors": [SCALES.but(finite=False)]},
        {"tensors": [SCALES.but(positive=False)]},
        {"confident_after": 0},
    ],
)
def test_structure_refuses_each_fault(fault):
    assert not structure(SOUND.but(**fault)).passed


@pytest.mark.parametrize("part", Cost.model_fields)
def test_cost_refuses_one_past_each_limit(part):
    assert not cost(LIMITS.but(**{part: getattr(LIMITS, part) + 1}), LIMITS).passed


def test_a_gain_or_a_loss_counts_both_as_served_and_by_the_top_route_alone():
    gain, nothing, loss = changes(9, 0), changes(0, 0), changes(0, 9)
    sides = [(gain, gain), (gain, nothing), (nothing, gain)]
    assert [paired(served, 0.016, ranked).passed for served, ranked in sides] == [True, False, False]
    sides = [(nothing, nothing), (gain, loss), (loss, gain)]
    assert [no_harm(served, ranked).passed for served, ranked in sides] == [True, False, False]
    assert no_harm(gain, loss).reason == f"{no_harm(gain).reason}. By the top route alone, {no_harm(loss).reason}"


def test_a_verdict_is_current_until_its_judge_changes_or_goes(monkeypatch):
    earlier = judge("cost", GOOD)
    assert is_current(earlier) and not is_current(earlier.but(judge="gone"))
    monkeypatch.setitem(judges._EDITIONS, "cost", 2)
    assert (is_current(earlier), is_current(judge("cost", GOOD))) == (False, True)


@pytest.mark.parametrize(
    ("last", "finite", "positive"),
    [(0.5, True, True), (0, True, False), (-np.inf, False, False), (np.nan, False, False)],
)
def test_a_tensor_is_described_by_its_worst_number(last, finite, positive):
    described = Tensor.of(SCALES.name, np.array([2, last]), (3,))
    assert described == SCALES.but(shape=(2,), finite=finite, positive=positive)


def test_evidence_gains_only_what_the_other_was_given():
    assert GOOD.plus(Evidence(level=0.5)) == GOOD.but(level=0.5)
