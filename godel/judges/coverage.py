"""Does a refit still answer what was answered rightly?

No route is not a wrong route, so each that is lost is weighed against one that is rightly withheld.
"""

from godel.judges.evidence import Silence
from godel.judges.finding import Finding
from godel.judges.statistics import HARM_LEVEL, sign_test

# A threshold moves a little at every refit, and always moves many answers the same way.
_SHARE_ALLOWED = 0.02


def coverage(silences: list[Silence]) -> Finding:
    in_force, first = silences
    findings = _keeps(in_force, "the router in force"), _keeps(first, "the first fit")
    return Finding(all(found.passed for found in findings), "; ".join(found.reason for found in findings))


def _keeps(silence: Silence, other: str) -> Finding:
    if not silence.families:
        return Finding(True, f"against {other}, unmeasured: no row can be scored")
    gains, allowed = silence.regained + silence.spared + silence.rightly_refused, int(_SHARE_ALLOWED * silence.families)
    p = sign_test(max(0, silence.lost - allowed), gains)
    return Finding(
        p > HARM_LEVEL,
        f"against {other}, {silence.lost:,} of {silence.families:,} families lose their route, "
        f"and {gains:,} gain theirs or rightly get none: p of a loss beyond {allowed:,} is {p:.2g} "
        f"(must exceed {HARM_LEVEL})",
    )
