"""How the router does on live traffic, from audit rows."""

import math
import sqlite3
from collections.abc import Sequence

from godel.message import Message
from godel.runtime.route import NO_ROUTE
from godel.store.tables.audits import Audit, latest_audits

FEWEST_AUDIT_ROWS = 5
"""What one round of `review` gives. The interval says how little that shows."""

_FEWEST_OF_THE_LATEST, _MOST_OF_THE_LATEST = 30, 500
_AUDITS_SEARCHED = 2000
_Z_FOR_95_PERCENT = 1.96


class Share(Message):
    """With its 95% interval."""

    value: float
    low: float
    high: float
    of: int


class Live(Message):
    rows: int
    labels: dict[str, int]
    """The rows, by who labelled them."""
    accuracy: Share
    """Of `route`, *none* included."""
    coverage: Share
    precision: Share | None
    """The share that is `ready`, and the share of those that is right."""


def labelled_audits(db: sqlite3.Connection) -> list[Audit]:
    """A draw that needed no question counts only once the questions before it are answered, or easy rows would lead."""
    rows, waits = [], False
    for audit in latest_audits(db, _AUDITS_SEARCHED):
        waits |= audit.is_open
        if audit.labels and (audit.asked or not waits):
            rows.append(audit)
    return rows


def live_figures(audits: Sequence[Audit], variant: str, target_precision: float | None) -> Live | None:
    """On the later half of the rows, since the router changes, and on all that the variant in force decided."""
    latest = min(max(len(audits) // 2, _FEWEST_OF_THE_LATEST), _MOST_OF_THE_LATEST)
    rows = [row for at, row in enumerate(reversed(audits)) if at < latest or row.variant == variant]
    if len(rows) < FEWEST_AUDIT_ROWS:
        return None
    given = [row.assurance >= (target_precision or 0) for row in rows]
    right = [(row.route if is_given else NO_ROUTE) in row.labels for row, is_given in zip(rows, given, strict=True)]
    ready = [bool(row.ready) and is_given for row, is_given in zip(rows, given, strict=True)]
    of_ready = [is_right for is_right, is_ready in zip(right, ready, strict=True) if is_ready]
    return Live(
        rows=len(rows),
        labels={"user": len(rows)},
        accuracy=_share(right),
        coverage=_share(ready),
        precision=_share(of_ready) if of_ready else None,
    )


def _share(marks: Sequence[bool]) -> Share:
    """Wilson's interval, with the continuity correction. To import scipy would treble the time of `godel status`."""
    count, z = len(marks), _Z_FOR_95_PERCENT

    def lower_bound(hits: float) -> float:
        if (hits := hits - 0.5) < 0:
            return 0.0
        return (hits + z**2 / 2 - z * math.sqrt(hits * (1 - hits / count) + z**2 / 4)) / (count + z**2)

    low, high = lower_bound(sum(marks)), 1 - lower_bound(count - sum(marks))
    return Share(value=round(sum(marks) / count, 4), low=round(low, 4), high=round(high, 4), of=count)
