"""Evidence in, verdict out. A judge is a pure function whose parameters name the evidence that it needs."""

import inspect
from collections.abc import Callable

from godel.judges import betting, calibration, cost, goals, no_drift, no_harm, paired, programs, structure
from godel.judges.evidence import Evidence
from godel.judges.finding import Finding
from godel.messages import Verdict

JUDGES: dict[str, Callable[..., Finding]] = {
    "paired": paired.paired,
    "goals": goals.goals,
    "structure": structure.structure,
    "cost": cost.cost,
    "no_harm": no_harm.no_harm,
    "calibration": calibration.calibration,
    "no_drift": no_drift.no_drift,
    "betting": betting.betting,
    "parses": programs.parses,
    "runs": programs.runs,
    "repeats": programs.repeats,
    "cheap": programs.cheap,
    "reproduces": programs.reproduces,
    "independent": programs.independent,
    "contract": programs.contract,
}


def judge(name: str, evidence: Evidence) -> Verdict:
    """Never raises: a judge that crashes or lacks evidence has not passed."""
    try:
        needed = {part: getattr(evidence, part) for part in inspect.signature(JUDGES[name]).parameters}
        if lacking := [part for part, given in needed.items() if given is None]:
            return Verdict(judge=name, passed=False, reason=f"lacks evidence: {', '.join(lacking)}")
        passed, reason = JUDGES[name](**needed)
    except Exception as error:
        return unfinished(name, f"crashed with {type(error).__name__}")
    return Verdict(judge=name, passed=passed, reason=reason)


def unfinished(name: str, cause: str) -> Verdict:
    return Verdict(judge=name, passed=False, reason=f"did not finish: {cause}", finished=False)
