"""Is a refit no worse than the router in force, nor than this recipe's first fit?

The second comparison stops a slow slide, in which no single night is significantly worse.
"""

from bisect import bisect_left

from godel.judges.evidence import Pairs
from godel.judges.finding import Finding
from godel.judges.statistics import HARM_LEVEL, Tally, family_nets, sign_flip_test


def no_drift(pairs: Pairs, first_pairs: Pairs) -> Finding:
    findings = not_worse(pairs, "the router in force"), not_worse(first_pairs, "the first fit")
    return Finding(all(f.passed for f in findings), "; ".join(f.reason for f in findings))


def not_worse(pairs: Pairs, other: str) -> Finding:
    if not pairs.family:
        return Finding(True, f"against {other}, unmeasured: no row can be scored")
    # Families are the unit, or one template with ten examples would count as ten pieces of evidence.
    tally, losses = Tally.of(pairs), sorted(-net for net in family_nets(pairs))
    p = sign_flip_test(losses)
    reason = f"against {other}, {tally} of {len(pairs.family):,}: p of a loss {p:.2g} (must exceed {HARM_LEVEL})"
    if pairs.taken_by_new_routes:
        reason += f", not counting {pairs.taken_by_new_routes} that new routes now answer"
    if p > HARM_LEVEL:
        return Finding(True, reason)
    fewer = bisect_left(range(len(losses)), True, key=lambda n: sign_flip_test(losses[: len(losses) - n]) > HARM_LEVEL)
    return Finding(False, f"{reason}, which would have taken {fewer} fewer families broken")
