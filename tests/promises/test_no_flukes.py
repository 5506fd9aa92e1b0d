import numpy as np
import pytest

from tests.promises.years import simulated_year


@pytest.mark.parametrize(("family_size", "audit_rows"), [(1, 0), (10, 0), (1, 5)])
def test_candidates_that_are_no_better_are_seldom_adopted(family_size, audit_rows):
    """A quick form of benchmarks/flukes.py. Most of the budget is spent in the first month."""
    chance = np.random.default_rng(0)
    months = [simulated_year(chance, 30, family_size, audit_rows) for _ in range(200)]
    share = {gate: np.mean([bool(month[gate]) for month in months]) for gate in months[0]}
    assert share["godel"] <= 0.05 < 0.15 < share["χ² alone"]
