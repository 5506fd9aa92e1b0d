import numpy as np
import pytest

from godel.runtime.recipe import Recipe
from godel.runtime.rules import RULES, Opinions

RECIPE = Recipe(encoders=(), regularisation=1, rule="blend")
ALL = np.ones(3, dtype=bool)


def opinions(*votes):
    return Opinions(*(np.log([[0.8 if route == vote else 0.1 for route in range(3)]]) for vote in votes))


@pytest.mark.parametrize(
    ("votes", "winner", "confident"),
    [((0, 0, 0), 0, True), ((0, 1, 1), 1, False), ((0, 1, 2), 0, False), ((0, 0, 1), 0, False)],
)
def test_majority_follows_the_probe_unless_both_counters_agree_against_it(votes, winner, confident):
    ruling = RULES["majority"](opinions(*votes), RECIPE, ALL)
    assert (ruling.winner[0], ruling.agreed[0]) == (winner, confident)


def test_counters_that_know_nothing_do_not_outvote_the_probe():
    assert RULES["majority"](opinions(2, None, None), RECIPE, ALL).winner[0] == 2


def test_the_blend_follows_its_weights():
    assert RULES["blend"](opinions(0, 1, 1), RECIPE, ALL).winner[0] == 0
    assert RULES["blend"](opinions(0, 1, 1), RECIPE.but(word_weight=1.5), ALL).winner[0] == 1


def test_probe_and_lexical_each_ignore_the_other():
    assert [RULES[rule](opinions(0, 1, 1), RECIPE, ALL).winner[0] for rule in ("probe", "lexical")] == [0, 1]


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_picks_a_route_that_is_not_allowed(rule):
    assert RULES[rule](opinions(0, 0, 0), RECIPE, np.array([False, False, True])).winner[0] == 2
