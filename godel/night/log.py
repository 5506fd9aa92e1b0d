"""Recording a night. The tries of one quiet window share a record."""

from datetime import datetime

from godel.night.span import Span
from godel.store import Store
from godel.store.tables.nights import Night, add_night, recent_nights


def record_night(store: Store, night: Night, span: Span | None = None) -> None:
    """Tries in the same span share one row. With no span, as for `--now`, it is a night of its own."""
    with store.writing():
        joined = [_joined(last, night) for last in recent_nights(store.db, 1) if span and _continues(last, span)]
        add_night(store.db, joined[0] if joined else night, in_place_of_last=bool(joined))


def _continues(earlier: Night, span: Span) -> bool:
    first, last = span.bounds
    # What ran outside the window was asked for with `--now`, and says nothing of the gate.
    return first <= earlier.started < last and (span.quiet or earlier.missed)


def _joined(earlier: Night, later: Night) -> Night:
    """A try that did nothing never hides one that did."""
    if earlier.missed or not (earlier.trials or later.missed):
        return later
    if not later.trials:
        return earlier
    return earlier.but(
        trials=earlier.trials + later.trials,
        adoptions=earlier.adoptions + later.adoptions,
        reason=f"after it resumed at {datetime.fromisoformat(later.started):%H:%M}, {later.reason}",
    )
