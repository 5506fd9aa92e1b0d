import math
import random
import re

import pytest

from godel.axes import AXES
from godel.judges import judge
from godel.judges.betting import MOST_LABELS, betting, is_over
from tests.judges.test_judges import GOOD


def labels(seed, chance):
    return random.Random(seed).choices([1, -1], [chance, 1 - chance], k=MOST_LABELS)


PANEL = ("betting", *AXES["deep"].panel[1:])


def test_it_can_be_the_only_judge_to_say_no():
    assert all(judge(name, GOOD.but(bets=[1] * 20)).passed for name in PANEL)
    assert [name for name in PANEL if not judge(name, GOOD.but(bets=[1] * 5)).passed] == ["betting"]


def test_an_equal_candidate_wins_no_more_often_than_the_level_though_every_label_is_a_look():
    wins = sum(betting(labels(seed, 0.5), 0.1).passed for seed in range(300))
    assert 0 < wins <= 30


def test_a_better_candidate_wins():
    assert all(betting(labels(seed, 0.7), 0.005).passed for seed in range(20))


@pytest.mark.parametrize("bets", [[], [1, -1, 0, 1], [-1] * 150, [0] * 587])
def test_a_refusal_names_the_labels_that_would_have_done(bets):
    more = int(re.search(r"take (\d+) more", betting(bets, 0.005).reason)[1])
    assert betting(bets + [1] * more, 0.005).passed
    assert not betting(bets + [1] * (more - 1), 0.005).passed


def test_it_ends_when_won_or_hopeless_or_out_of_labels():
    assert not is_over([], 0.005)
    assert not is_over([1, 1, -1] * 10, 0.005)
    assert is_over([1] * 15, 0.005)
    assert is_over([1, -1, -1] * 15, 0.005)
    assert is_over([0] * MOST_LABELS, 0.005)
    assert not betting([0] * MOST_LABELS + [1] * 50, 0.005).passed


def test_the_highest_wealth_counts_and_may_equal_what_is_needed():
    # (1.15³ + 1.25³ + 1.4³ + 1.7³) / 4 = 2.78
    reason = "of 6 labels, 3 favour the candidate and 1 the router in force: wealth 2.8 at its highest (needs 2)"
    assert betting([1, 1, 0, 1, -1, 0], 0.5) == (True, reason)
    assert betting([-1], 1).passed
    assert is_over([-1], 1)


@pytest.mark.parametrize("bets", [[0] * 589, [-1] * 300, [0] * 600 + [1] * 50])
def test_a_refusal_promises_nothing_from_labels_that_would_not_count(bets):
    passed, reason = betting(bets, 0.005)
    assert passed is False
    assert reason.endswith("(needs 200). No run of labels could reach that within the 600 that count")


def test_the_six_hundredth_label_is_the_last_that_counts():
    assert betting([0] * 599 + [1], 0.8).passed
    assert not betting([0] * 600 + [1], 0.8).passed
    assert is_over([0] * 600, 0.9999)
    assert is_over([-1] * 200 + [0] * 40_000, 0.9999)


@pytest.mark.parametrize(
    ("wins", "losses", "ties", "hopeful_rate", "best_stake", "to_come"),
    [(6, 8, 16, 7 / 16 + 1 / 4, 0.4, 570 * 16 / 32), (0, 0, 98, 0.99, 0.7, 502 * 2 / 100)],
)
def test_it_is_hopeless_when_a_rate_two_standard_errors_better_would_not_win(
    wins, losses, ties, hopeful_rate, best_stake, to_come
):
    wealth = sum((1 + stake) ** wins * (1 - stake) ** losses for stake in (0.15, 0.25, 0.4, 0.7)) / 4
    at_best = wealth * math.pow((1 + best_stake) ** hopeful_rate * (1 - best_stake) ** (1 - hopeful_rate), to_come)
    bets = [-1] * losses + [1] * wins + [0] * ties
    assert is_over(bets, 0.9999 / at_best)
    assert not is_over(bets, 1.0001 / at_best)
