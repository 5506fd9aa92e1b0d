"""What became of each night, missed ones included."""

from godel.messages import Message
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


def record_night(store: Store, night: Night) -> None:
    with store.writing():
        store.db.execute(
            "INSERT INTO nights (started, missed, trials, adoptions, reason) "
            "VALUES (:started, :missed, :trials, :adoptions, :reason)",
            night.model_dump(),
        )
        store.db.execute("DELETE FROM nights WHERE id <= last_insert_rowid() - ?", (_NIGHTS_KEPT,))


def recent_nights(store: Store, count: int) -> list[Night]:
    """Newest first."""
    fields = list(Night.model_fields)
    rows = store.db.execute(f"SELECT {', '.join(fields)} FROM nights ORDER BY id DESC LIMIT ?", (count,))
    return [Night(**dict(zip(fields, row, strict=True))) for row in rows]
