"""What became of each night, missed ones included."""

from datetime import datetime

from godel.message import Message
from godel.night.span import Span
from godel.store import Store

_NIGHTS_KEPT = 400


class Night(Message):
    started: str
    missed: bool = False
    """The gate was shut, so it never began."""
    trials: int = 0
    adoptions: int = 0
    reason: str
    """Why it ended."""


def record_night(store: Store, night: Night, span: Span | None = None) -> None:
    """Tries in the same span share one row. With no span, as for `--now`, it is a night of its own."""
    with store.writing():
        for earlier in recent_nights(store, 1):
            if span and _continues(earlier, span):
                night = _joined(earlier, night)
                store.db.execute("DELETE FROM nights WHERE id = (SELECT max(id) FROM nights)")
        store.db.execute(
            "INSERT INTO nights (started, missed, trials, adoptions, reason) "
            "VALUES (:started, :missed, :trials, :adoptions, :reason)",
            night.model_dump(),
        )
        store.db.execute("DELETE FROM nights WHERE id <= last_insert_rowid() - ?", (_NIGHTS_KEPT,))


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


def recent_nights(store: Store, count: int) -> list[Night]:
    """Newest first."""
    fields = list(Night.model_fields)
    rows = store.db.execute(f"SELECT {', '.join(fields)} FROM nights ORDER BY id DESC LIMIT ?", (count,))
    return [Night(**dict(zip(fields, row, strict=True))) for row in rows]
