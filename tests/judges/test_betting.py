import random
import re

from godel.axes import AXES
from godel.judges import judge
from godel.judges.betting import MOST_LABELS, betting, is_over
from tests.judges.test_judges import GOOD


def labels(seed, chance):
    return random.Random(seed).choices([1, -1], [chance, 1 - chance], k=MOST_LABELS)


PANEL = AXES["deep"].pending_panel


def test_it_can_be_the_only_judge_to_say_no():
    assert all(judge(name, GOOD.but(bets=[1] * 20)).passed for name in PANEL)
    assert [name for name in PANEL if not judge(name, GOOD.but(bets=[1] * 5)).passed] == ["betting"]


def test_an_equal_candidate_wins_no_more_often_than_the_level_though_every_label_is_a_look():
    wins = sum(betting(labels(seed, 0.5), 0.1).passed for seed in range(300))
    assert 0 < wins <= 30


def test_a_better_candidate_wins():
    assert all(betting(labels(seed, 0.7), 0.005).passed for seed in range(20))


def test_a_refusal_names_the_labels_that_would_have_done():
    bets = [1, -1, 0, 1]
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
