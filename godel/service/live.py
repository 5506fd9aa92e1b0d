"""How the router does on live traffic, from audit rows."""

import sqlite3
from bisect import bisect_left
from collections.abc import Sequence
from math import exp, lgamma, log

from godel.message import Message
from godel.runtime.route import NO_ROUTE
from godel.service.served import Served
from godel.store.tables.audits import Audit, latest_audits

FEWEST_AUDIT_ROWS = 5
"""What one round of `review` gives. The interval says how little that shows."""

_FEWEST_OF_THE_LATEST, _MOST_OF_THE_LATEST = 30, 500
_AUDITS_SEARCHED = 2000
_EACH_TAIL, _STEPS = 0.025, 10_000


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
    """The share that is `ready`, and the share of those whose whole call is right."""
    whole_call: Share | None = None
    """Of the rows whose label says what their arguments are."""


def labelled_audits(db: sqlite3.Connection) -> list[Audit]:
    """A draw that needed no question counts only once the questions before it are answered, or easy rows would lead."""
    rows, waits = [], False
    for audit in latest_audits(db, _AUDITS_SEARCHED):
        waits |= audit.is_open
        if audit.labels and (audit.asked or not waits):
            rows.append(audit)
    return rows


def live_figures(audits: Sequence[Audit], variant: str, target_precision: float | None) -> Live | None:
    """On the latest third of the rows, since the router changes, and on all that the variant in force decided."""
    latest = min(max(len(audits) // 3, _FEWEST_OF_THE_LATEST), _MOST_OF_THE_LATEST)
    rows = [row for at, row in enumerate(reversed(audits)) if at < latest or row.variant == variant]
    if len(rows) < FEWEST_AUDIT_ROWS:
        return None
    given = [row.assurance >= (target_precision or 0) for row in rows]
    right, whole = zip(*map(_marked, rows, given), strict=True)
    scored = [is_whole for is_whole in whole if is_whole is not None]
    ready = [bool(row.ready) and is_given for row, is_given in zip(rows, given, strict=True)]
    of_ready = [
        one and other is not False for one, other, is_ready in zip(right, whole, ready, strict=True) if is_ready
    ]
    return Live(
        rows=len(rows),
        labels={"user": len(rows)},
        accuracy=_share(right),
        coverage=_share(ready),
        precision=_share(of_ready) if of_ready else None,
        whole_call=_share(scored)
        if any(one.marks or one.arguments for row in rows for one in row.readings) and scored
        else None,
    )


def _marked(row: Audit, is_given: bool) -> tuple[bool, bool | None]:
    """Whether its route was right, and whether its whole call was, if that is known."""
    served = Served.model_validate_json(row.served) if row.served else None
    is_right = (row.route if is_given else NO_ROUTE) in row.labels and not (is_given and served and served.several)
    if not served or not row.readings:
        return is_right, None
    found = [served.has_the_arguments(row.text, truth) for truth in row.readings]
    return is_right, None if None in found else is_right and any(found)


def _share(marks: Sequence[bool]) -> Share:
    """With Clopper and Pearson's exact interval. Wilson's is too narrow near 100%, where most routers are."""
    hits, count = sum(marks), len(marks)
    low, high = _lowest_share(hits, count), 1 - _lowest_share(count - hits, count)
    return Share(value=round(hits / count, 4), low=low, high=round(high, 4), of=count)


def _lowest_share(hits: int, count: int) -> float:
    """That gives so many hits often enough. SciPy has this, but its import would treble the time of `godel status`."""
    ways = {k: lgamma(count + 1) - lgamma(k + 1) - lgamma(count - k + 1) for k in range(hits, count + 1)}

    def is_plausible(step: int) -> bool:
        hit, miss = log(step / _STEPS), log(1 - step / _STEPS)
        return sum(exp(way + k * hit + (count - k) * miss) for k, way in ways.items()) > _EACH_TAIL

    return bisect_left(range(1, _STEPS), True, key=is_plausible) / _STEPS
