"""The tests that judges share."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

from godel.judges.evidence import Pairs

CHI_SQUARED_NEEDED = 3.84


class Tally(NamedTuple):
    fixed: int
    broken: int
    families_better: int
    families_worse: int

    @classmethod
    def of(cls, pairs: Pairs) -> Self:
        changes = [after - before for before, after in zip(pairs.right_before, pairs.right_after, strict=True)]
        nets = [sum(family) for family in by_family(pairs.family, changes)]
        return cls(changes.count(1), changes.count(-1), sum(n > 0 for n in nets), sum(n < 0 for n in nets))

    @property
    def net(self) -> int:
        return self.fixed - self.broken

    @property
    def chi_squared(self) -> float:
        """McNemar's, with the continuity correction."""
        return (abs(self.net) - 1) ** 2 / (self.fixed + self.broken) if self.net else 0.0

    def __str__(self) -> str:
        return f"{self.fixed} fixed, {self.broken} broken"


def by_family(families: Iterable[int], values: Iterable[int]) -> list[list[int]]:
    grouped = defaultdict(list)
    for family, value in zip(families, values, strict=True):
        grouped[family].append(value)
    return list(grouped.values())


def sign_test(wins: int, losses: int) -> float:
    """The exact chance of at least this many wins if a win and a loss are equally likely.

    >>> sign_test(6, 0)
    0.015625
    """
    trials = wins + losses
    ways = tail = 1
    for lost in range(losses):
        ways = ways * (trials - lost) // (lost + 1)
        tail += ways
    return tail / (1 << trials)


def betting_test(gains: Iterable[float]) -> float:
    """A p-value against "the mean gain is at most 0", for independent gains between -1 and 1.

    A gambler who stakes a fixed share of their wealth on each gain cannot expect to profit from a fair
    game, so by Markov's inequality 1 / wealth is a p-value. The wealth is averaged over several stakes.
    Unlike a sign test this holds for lopsided gains, such as many small wins against a few large losses.
    """
    moves = [gain for gain in gains if gain]
    logs = [math.fsum(math.log1p(stake * move) for move in moves) for stake in (0.05, 0.1, 0.2, 0.4, 0.6, 0.9)]
    top = max(logs)
    log_wealth = top + math.log(sum(math.exp(log - top) for log in logs) / len(logs))
    return math.exp(-max(log_wealth, 0.0))
