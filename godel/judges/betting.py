"""For a pending trial: where the two routers disagree, is the candidate right more often?

A gambler stakes a share of their wealth on the candidate at each label. If it is no better, the chance
that they ever reach 1 / level is at most the level (Ville's inequality), however often anyone looks.
"""

import math
from bisect import bisect_left

from godel.judges.finding import Finding
from godel.judges.statistics import log_wealths

MOST_LABELS = 600
_STAKES = (0.15, 0.25, 0.4, 0.7)


def betting(bets: list[int], level: float) -> Finding:
    wealth = math.exp(max(wealth_history(bets)))
    reason = (
        f"of {len(bets)} labels, {bets.count(1)} favour the candidate and {bets.count(-1)} the router in force: "
        f"wealth {wealth:,.1f} at its highest (needs {1 / level:,.0f})"
    )
    if wealth >= 1 / level:
        return Finding(True, reason)
    decisive = len(bets) - bets.count(0)
    on_a_run = wealth_history(bets + [1] * MOST_LABELS)[decisive:]
    more = bisect_left(on_a_run, -math.log(level))
    if more == len(on_a_run):
        return Finding(False, f"{reason}. No run of labels could reach that within the {MOST_LABELS} that count")
    return Finding(False, f"{reason}. It would take {more} more labels in a row for the candidate")


def wealth_history(bets: list[int]) -> list[float]:
    """Logarithms."""
    return log_wealths(bets[:MOST_LABELS], _STAKES)


def is_over(bets: list[int], level: float) -> bool:
    """Won, out of labels, or unable to win even if the labels to come go rather better than those so far."""
    history, needed = wealth_history(bets), -math.log(level)
    if max(history) >= needed:
        return True
    wins, losses = bets.count(1) + 1, bets.count(-1) + 1
    hopeful_rate = min(0.99, wins / (wins + losses) + 1 / math.sqrt(wins + losses))  # Two standard errors up.
    to_come = max(0, MOST_LABELS - len(bets)) * (wins + losses) / (len(bets) + 2)
    growth = max(hopeful_rate * math.log1p(s) + (1 - hopeful_rate) * math.log1p(-s) for s in _STAKES)
    return history[-1] + to_come * growth < needed
