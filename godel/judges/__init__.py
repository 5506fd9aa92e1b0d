"""Evidence in, verdict out. A judge is a pure function whose parameters name the evidence that it needs."""

import inspect
from collections.abc import Callable

from godel.judges import (
    betting,
    calibration,
    conduct,
    consistent,
    cost,
    coverage,
    goals,
    new_rows,
    no_drift,
    no_harm,
    paired,
    restraint,
    structure,
)
from godel.judges.evidence import Evidence
from godel.judges.finding import Finding
from godel.store.lines import Verdict

JUDGES: dict[str, Callable[..., Finding]] = {
    "paired": paired.paired,
    "goals": goals.goals,
    "structure": structure.structure,
    "cost": cost.cost,
    "no_harm": no_harm.no_harm,
    "calibration": calibration.calibration,
    "no_drift": no_drift.no_drift,
    "new_rows": new_rows.new_rows,
    "coverage": coverage.coverage,
    "consistent": consistent.consistent,
    "restraint": restraint.restraint,
    "betting": betting.betting,
    "parses": conduct.parses,
    "runs": conduct.runs,
    "repeats": conduct.repeats,
    "cheap": conduct.cheap,
    "reproduces": conduct.reproduces,
    "independent": conduct.independent,
    "contract": conduct.contract,
}


_EDITIONS: dict[str, int] = {}
"""Raise a judge's number, from 1, when it would decide otherwise on evidence that is stored already."""


def is_current(verdict: Verdict) -> bool:
    return verdict.judge in JUDGES and verdict.edition == _EDITIONS.get(verdict.judge, 1)


def judge(name: str, evidence: Evidence) -> Verdict:
    """Never raises: a judge that crashes or lacks evidence has not passed."""
    try:
        parameters = inspect.signature(JUDGES[name]).parameters
        needed = {part: getattr(evidence, part) for part in parameters}
        if lacking := [
            part for part, given in needed.items() if given is None and parameters[part].default is not None
        ]:
            return _verdict(name, False, f"lacks evidence: {', '.join(lacking)}")
        passed, reason = JUDGES[name](**needed)
    except Exception as error:
        return unfinished(name, f"crashed with {type(error).__name__}")
    return _verdict(name, passed, reason)


def unfinished(name: str, cause: str) -> Verdict:
    return _verdict(name, False, f"did not finish: {cause}").but(finished=False)


def _verdict(name: str, passed: bool, reason: str) -> Verdict:
    return Verdict(judge=name, passed=passed, reason=reason, edition=_EDITIONS.get(name, 1))
