"""Does the candidate give a route to no more of what must get none?"""

from godel.judges.evidence import Strangers
from godel.judges.finding import Finding
from godel.judges.statistics import HARM_LEVEL, sign_test

# A threshold moves a little with every fit, and always moves many answers the same way.
_SHARE_ALLOWED = 0.02


def restraint(strangers: list[Strangers]) -> Finding:
    """Each kind is tested apart, so that one cannot hide another."""
    findings = [_holds_back(one) for one in strangers if one.count]
    reasons = "; ".join(found.reason for found in findings) or "unmeasured: nothing is known to need no route"
    return Finding(all(found.passed for found in findings), reasons)


def _holds_back(strangers: Strangers) -> Finding:
    allowed = int(_SHARE_ALLOWED * strangers.count)
    p = sign_test(max(0, strangers.newly_routed - allowed), strangers.newly_refused)
    return Finding(
        p > HARM_LEVEL,
        f"of {strangers.count:,} {strangers.kind}, {strangers.newly_routed} newly get a route and "
        f"{strangers.newly_refused} no longer do: p of a rise beyond {allowed} is {p:.2g} (must exceed {HARM_LEVEL})",
    )
