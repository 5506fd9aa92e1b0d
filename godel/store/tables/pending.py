"""At most one row: the pending trial."""

import sqlite3


def pending_row(db: sqlite3.Connection) -> tuple[int, str, str, float] | None:
    """Its ledger line, its candidate as last refitted, the head then, and its promise."""
    row: tuple[int, str, str, float] | None = db.execute(
        "SELECT line, variant, beside, promise FROM pending"
    ).fetchone()
    return row


def set_pending(db: sqlite3.Connection, line: int, variant: str, beside: str | None, promise: float) -> None:
    db.execute("INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?)", (line, variant, beside, promise))


def clear_pending(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM pending")
