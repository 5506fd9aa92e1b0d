"""Does a refit still answer what was answered rightly?

No route is not a wrong route, so each that is lost is weighed against one that is rightly withheld.
"""

from godel.judges.evidence import Silence
from godel.judges.finding import Finding
from godel.judges.statistics import within_allowance


def coverage(silences: list[Silence]) -> Finding:
    in_force, first = silences
    findings = _keeps(in_force, "the router in force"), _keeps(first, "the first fit")
    return Finding(all(found.passed for found in findings), "; ".join(found.reason for found in findings))


def _keeps(silence: Silence, other: str) -> Finding:
    if not silence.families:
        return Finding(True, f"against {other}, unmeasured: no row can be scored")
    gains = silence.regained + silence.spared + silence.rightly_refused
    passed, test = within_allowance(silence.lost, gains, silence.families)
    return Finding(
        passed,
        f"against {other}, {silence.lost:,} of {silence.families:,} families lose their route, "
        f"and {gains:,} gain theirs or rightly get none: p of a loss {test}",
    )
