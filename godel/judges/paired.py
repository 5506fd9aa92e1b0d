"""J1: is the candidate provably better on the same decisions?"""

import math
from bisect import bisect_left

from godel.judges.evidence import Pairs
from godel.judges.finding import Finding, with_rankings
from godel.judges.statistics import CHI_SQUARED_NEEDED, Tally, sign_test

_NET_NEEDED = 4
_LARGEST_GROWTH_NAMED = 20


def paired(pairs: Pairs, level: float, rankings: Pairs | None = None) -> Finding:
    """A lucky threshold moves many answers at once, so the gain must show without the thresholds too."""
    return with_rankings(_gain(pairs, level), _gain(rankings, level) if rankings else None)


def _gain(pairs: Pairs, level: float) -> Finding:
    tally = Tally.of(pairs)
    p = sign_test(tally.families_better, tally.families_worse)
    reason = (
        f"{tally}: net {tally.net} (needs {_NET_NEEDED}), χ² {tally.chi_squared:.2f} (needs {CHI_SQUARED_NEEDED}); "
        f"{tally.families_better} families better, {tally.families_worse} worse: p {p:.2g} (needs {level:.2g} or less)"
    )
    if _proves(tally, level):
        return Finding(True, reason)
    return Finding(False, f"{reason}. {_what_would_do(tally, level, len(pairs.family))}")


def _proves(tally: Tally, level: float) -> bool:
    return (
        tally.net >= _NET_NEEDED
        and tally.chi_squared >= CHI_SQUARED_NEEDED
        and sign_test(tally.families_better, tally.families_worse) <= level
    )


def _what_would_do(tally: Tally, level: float, examples: int) -> str:
    def with_more_fixed(more: int) -> bool:
        return _proves(tally._replace(fixed=tally.fixed + more, families_better=tally.families_better + more), level)

    def grown_by(tenths: int) -> bool:
        return _proves(Tally(*(round(count * (1 + tenths / 10)) for count in tally)), level)

    more_fixed = bisect_left(range(3 * tally.broken + 200), True, key=with_more_fixed)
    advice = f"It would have taken {more_fixed} more fixed, in as many families"
    growths = range(10 * _LARGEST_GROWTH_NAMED)
    tenths = bisect_left(growths, True, key=grown_by)
    if tenths in growths:
        advice += f", or about {math.ceil(examples * tenths / 10):,} more examples at this rate"
    return advice
