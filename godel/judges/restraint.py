"""Does the candidate give a route to no more of what must get none?"""

from godel.judges.evidence import Strangers
from godel.judges.finding import Finding
from godel.judges.statistics import within_allowance


def restraint(strangers: list[Strangers]) -> Finding:
    """Each kind is tested apart, so that one cannot hide another."""
    findings = [_holds_back(one) for one in strangers if one.count]
    reasons = "; ".join(found.reason for found in findings) or "unmeasured: nothing is known to need no route"
    return Finding(all(found.passed for found in findings), reasons)


def _holds_back(strangers: Strangers) -> Finding:
    passed, test = within_allowance(strangers.newly_routed, strangers.newly_refused, strangers.count)
    return Finding(
        passed,
        f"of {strangers.count:,} {strangers.kind}, {strangers.newly_routed} newly get a route and "
        f"{strangers.newly_refused} no longer do: p of a rise {test}",
    )
