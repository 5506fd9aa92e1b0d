"""The tests that judges share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from godel.judges.evidence import Pairs

CHI_SQUARED_NEEDED = 3.84
HARM_LEVEL = 0.025
"""A harm counts as shown at this one-sided level."""
# A threshold moves a little with every fit, and always moves many answers the same way.
_SHARE_ALLOWED = 0.02


class Tally(NamedTuple):
    fixed: int
    broken: int
    families_better: int
    families_worse: int

    @classmethod
    def of(cls, pairs: Pairs) -> Self:
        changes, nets = _changes(pairs), family_nets(pairs)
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


def _changes(pairs: Pairs) -> list[int]:
    return [after - before for before, after in zip(pairs.right_before, pairs.right_after, strict=True)]


def family_nets(pairs: Pairs) -> list[int]:
    """Fixed less broken, for each family in which they differ."""
    return [net for net in map(sum, by_family(pairs.family, _changes(pairs))) if net]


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
    from scipy.special import betainc  # Here, because `godel next` imports the judges and must start quickly.

    # The binomial tail. `bdtrc` is less exact: it gives 0.015624999999999997 above.
    return float(betainc(wins, losses + 1, 0.5)) if wins else 1.0


def within_allowance(worse: int, better: int, count: int) -> tuple[bool, str]:
    """Whether no more of `count` answers got worse than a moving threshold explains, and the test in words."""
    allowed = int(_SHARE_ALLOWED * count)
    p = sign_test(max(0, worse - allowed), better)
    return p > HARM_LEVEL, f"beyond {allowed:,} is {p:.2g} (must exceed {HARM_LEVEL})"


def sign_flip_test(nets: Sequence[int]) -> float:
    """The exact chance of a total this high if each net could as well have had the other sign.

    It is the sign test when every net is 1 or -1, and gives a larger net its due weight.

    >>> sign_flip_test([3, 3, 3, -1])
    0.125
    """
    import numpy as np  # Here, because `godel next` imports the judges and must start quickly.

    against = -sum(net for net in nets if net < 0)
    chances = np.zeros(against + 1)  # Of each total, up to the one seen, of the nets that fall negative.
    chances[0] = 1
    for size in map(abs, nets):
        chances /= 2
        chances[size:] += chances[: max(0, against + 1 - size)].copy()
    return float(chances.sum())


def betting_test(gains: Iterable[float]) -> float:
    """A p-value against "the mean gain is at most 0", for independent gains between -1 and 1.

    A gambler who stakes a fixed share of their wealth on each gain cannot expect to profit from a fair
    game, so by Markov's inequality 1 / wealth is a p-value. The wealth is averaged over several stakes.
    Unlike a sign test this holds for lopsided gains, such as many small wins against a few large losses.
    """
    counts = Counter(gains).items()
    logs = [sum(n * math.log1p(stake * gain) for gain, n in counts) for stake in (0.05, 0.1, 0.2, 0.4, 0.6, 0.9)]
    return math.exp(-max(_log_of_mean(logs), 0.0))


def log_wealths(gains: Iterable[float], stakes: Sequence[float]) -> list[float]:
    """The logarithm of the mean wealth of one gambler for each stake: at the start, and after each bet."""
    logs, history = [0.0] * len(stakes), [0.0]
    for gain in filter(None, gains):
        logs = [log + math.log1p(stake * gain) for log, stake in zip(logs, stakes, strict=True)]
        history.append(_log_of_mean(logs))
    return history


def _log_of_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(log - top) for log in logs) / len(logs))
