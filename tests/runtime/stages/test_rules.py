import numpy as np
import pytest

from godel.runtime.stage import Batch
from godel.runtime.stages.rule import RULES


def ruling(rule, votes, allowed=(True, True, True), word_weight=0.08):
    chances = ([[0.8 if route == vote else 0.1 for route in range(3)]] for vote in votes)
    opinions = dict(zip(("probe", "word", "trigram"), map(np.log, chances), strict=True))
    batch = Batch([""], np.array(allowed), {}, {})
    return RULES[rule](batch, opinions, {"word_weight": word_weight, "trigram_weight": 0.03})


@pytest.mark.parametrize(
    ("votes", "winner", "confident"),
    [((0, 0, 0), 0, True), ((0, 1, 1), 1, False), ((0, 1, 2), 0, False), ((0, 0, 1), 0, False)],
)
def test_majority_follows_the_probe_unless_both_counters_agree_against_it(votes, winner, confident):
    found = ruling("majority", votes)
    assert (found.winner[0], found.agreed[0]) == (winner, confident)


def test_counters_that_know_nothing_do_not_outvote_the_probe():
    assert ruling("majority", (2, None, None)).winner[0] == 2


def test_the_blend_follows_its_weights():
    assert ruling("blend", (0, 1, 1)).winner[0] == 0
    assert ruling("blend", (0, 1, 1), word_weight=1.5).winner[0] == 1


def test_probe_and_lexical_each_ignore_the_other():
    assert [ruling(rule, (0, 1, 1)).winner[0] for rule in ("probe", "lexical")] == [0, 1]


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_picks_a_route_that_is_not_allowed(rule):
    assert ruling(rule, (0, 0, 0), allowed=(False, False, True)).winner[0] == 2
