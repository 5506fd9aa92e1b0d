"""A year of nights on one body of evidence, through the real judges, budget and pending trials.

A simulated router gets a sixth of the families right by the toss of a coin, and the rest always, so two of them
disagree on 8%. The router in force keeps its tosses all year: that is one body of evidence.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import takewhile
from types import SimpleNamespace

import numpy as np

from godel.axes import AXES
from godel.judges import judge
from godel.judges.betting import betting
from godel.judges.evidence import Evidence, Pairs
from godel.judges.statistics import CHI_SQUARED_NEEDED, Tally
from godel.trials.budget import Budget, body_for, tested_axes
from godel.trials.pending import Pending, promise

EXAMPLES, TOSSED_SHARE, LABELS_A_DAY = 1000, 0.16, 20
TESTED = tested_axes()
GATES = ("godel", "higher accuracy wins", "χ² alone")


def pairs_of(size: int, *columns: np.ndarray) -> Pairs:
    """`columns` give right before and after, then confident before and after, for each family."""
    rows = [np.repeat(column, size).tolist() for column in (np.arange(len(columns[0])), *columns)]
    names = ("family", "right_before", "right_after", "confident_before", "confident_after")
    return Pairs.model_construct(text=rows[0], taken_by_new_routes=0, **dict(zip(names, rows, strict=True)))


def year(candidates: Iterable[Evidence], labels: Callable[[int], list[int]]) -> dict[str, set[int]]:
    """For each gate, the nights whose candidates it adopted. Judges that could only add a refusal are taken to agree.

    `labels` gives a day's bets on the candidate of a night.
    """
    adopted: dict[str, set[int]] = {gate: set() for gate in (*GATES, "by betting")}
    budget, pending = Budget(TESTED), None
    for night, evidence in enumerate(candidates):
        axis, tally = AXES[TESTED[night % len(TESTED)]], Tally.of(evidence.pairs)
        adopted[GATES[1]] |= {night} if tally.net > 0 else set()
        adopted[GATES[2]] |= {night} if tally.net > 0 and tally.chi_squared >= CHI_SQUARED_NEEDED else set()
        if pending:
            pending = replace(pending, bets=pending.bets + labels(pending.line.number))
            if pending.is_over:
                adopted["by betting"] |= {pending.line.number} if betting(pending.bets, pending.level).passed else set()
                pending = None
        evidence = evidence.but(level=budget.spend(axis.name, axis.panel))
        if all(judge(name, evidence).passed for name in axis.panel if name in ("paired", "no_harm", "calibration")):
            adopted["godel"].add(night)
        elif "paired" in axis.panel and (promised := promise(SimpleNamespace(evidence=evidence))):
            line = SimpleNamespace(number=night, level=budget.reserve_level())
            if pending is None or pending.gives_way_to(promised, line.level):
                pending = Pending(line, "", "", promised, [])
                budget.spend_on_pending()
    adopted["godel"] |= adopted["by betting"]
    return adopted


def simulated_year(
    chance: np.random.Generator, nights: int, family_size: int, audit_rows: int = 0
) -> dict[str, set[int]]:
    """No candidate is any better. `audit_rows` join the evidence each day, and the year ends when they renew it."""

    def labels(_: int) -> list[int]:
        # Each night's refit changes the candidate: it is as good as the router in force, or at times a little worse.
        wins = chance.choice([0.4, 0.4, 0.4, 0.38])
        return chance.choice([1, -1, 0], LABELS_A_DAY, p=[wins, 0.8 - wins, 0.2]).tolist()

    def families(night: int) -> int:
        return (EXAMPLES + night * audit_rows) // family_size

    first = body_for(range(1, families(0) + 1), None)
    within = takewhile(lambda night: body_for(range(1, families(night) + 1), first) == first, range(1, nights + 1))
    right, confident = chance.random((2, nights + 1, round(TOSSED_SHARE * families(nights)))) < 0.5

    def evidence(night: int) -> Evidence:
        columns = (
            side[at, : round(TOSSED_SHARE * families(night))] for side in (right, confident) for at in (0, night)
        )
        return Evidence.model_construct(pairs=pairs_of(family_size, *columns))

    return year(map(evidence, within if audit_rows else range(1, nights + 1)), labels)
