import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from godel.judges.statistics import Tally, betting_test, log_wealths, sign_flip_test, sign_test
from tests.helpers import changes


@given(st.integers(0, 1500), st.integers(1, 1500))
def test_the_exact_tests_agree_with_counting(wins, losses):
    expected = sum(math.comb(wins + losses, lost) for lost in range(losses + 1)) / 2 ** (wins + losses)
    assert sign_test(wins, losses) == pytest.approx(expected, rel=1e-9, abs=1e-200)
    assert sign_flip_test([1] * wins + [-1] * losses) == pytest.approx(expected, rel=1e-9, abs=1e-200)


@pytest.mark.parametrize(("wins", "losses", "chance"), [(6, 0, 0.015625), (1, 0, 0.5), (0, 0, 1), (0, 7, 1)])
def test_the_sign_test_is_exact_at_its_edges(wins, losses, chance):
    assert sign_test(wins, losses) == chance


@pytest.mark.parametrize(("wins", "losses"), [(32_400, 31_600), (31_600, 31_900), (10**6, 10**6), (0, 5000), (5000, 0)])
def test_the_sign_test_agrees_with_scipy_on_large_counts(wins, losses):
    assert sign_test(wins, losses) == pytest.approx(binomtest(wins, wins + losses, alternative="greater").pvalue)


@given(st.lists(st.integers(-6, 6).filter(bool), max_size=9))
def test_the_sign_flip_test_agrees_with_enumeration(nets):
    totals = [sum(flipped) for flipped in itertools.product(*((net, -net) for net in nets))]
    assert sign_flip_test(nets) == pytest.approx(sum(total >= sum(nets) for total in totals) / len(totals))


def test_chi_squared_has_the_continuity_correction():
    assert round(Tally.of(changes(4, 10)).chi_squared, 2) == 1.79
    assert Tally.of(changes(3, 3)).chi_squared == 0


def test_the_betting_test_holds_its_level_on_lopsided_gains_with_mean_zero():
    chooser = random.Random(0)
    samples = [chooser.choices([0.2, -0.8], [4, 1], k=12) for _ in range(3000)]
    assert sum(betting_test(sample) <= 0.05 for sample in samples) / 3000 <= 0.05
    assert sum(sign_test(s.count(0.2), s.count(-0.8)) <= 0.05 for s in samples) / 3000 > 0.4


def test_the_betting_test_finds_a_real_gain():
    assert betting_test([0.2] * 150 + [-0.8] * 5) < 1e-4


def test_the_betting_p_is_one_over_the_mean_wealth_of_six_gamblers_and_at_most_one():
    wealths = [(1 + stake) ** 3 * (1 - stake / 2) for stake in (0.05, 0.1, 0.2, 0.4, 0.6, 0.9)]
    assert betting_test([1, -0.5, 1, 0, 1]) == pytest.approx(6 / sum(wealths))
    assert betting_test([-1]) == 1


def test_wealth_starts_at_one_and_moves_with_each_bet_that_is_not_a_tie():
    history = log_wealths([0.5, 0, -1], stakes=[0.2, 0.6])
    assert list(map(math.exp, history)) == pytest.approx([1, (1.1 + 1.3) / 2, (1.1 * 0.8 + 1.3 * 0.4) / 2])
