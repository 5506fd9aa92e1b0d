"""What `review` has asked, and what the answers are worth to a pending trial."""

import json
import sqlite3
from enum import StrEnum


class Kind(StrEnum):
    DISAGREEMENT = "disagreement"
    DOUBTFUL_LABEL = "doubtful label"
    UNSURE = "unsure"
    AUDIT = "audit"
    """Drawn at random from all traffic, whatever the router made of it."""


Sides = tuple[int, int]
"""The `best` of the router in force and of the pending candidate, when the question was drawn.

Whether they refused has no part in it, or the stricter threshold would win every bet on a stranger.
"""


def ask(db: sqlite3.Connection, text: int, kind: Kind, pending: int | None = None, sides: Sides | None = None) -> None:
    # From `texts`, because the text may have been forgotten since it was chosen.
    db.execute(
        "INSERT OR REPLACE INTO questions (text, kind, pending, sides) SELECT id, ?, ?, ? FROM texts WHERE id = ?",
        (kind, pending, sides and json.dumps(sides), text),
    )


def skip(db: sqlite3.Connection, text: int) -> None:
    db.execute("UPDATE questions SET state = 'skipped' WHERE text = ? AND state = 'open'", (text,))


def record_answer(db: sqlite3.Connection, text: int, label: int) -> bool:
    """Returns whether a question was waiting for this label. A label is scored once, and then never again."""
    update = "UPDATE questions SET state = 'answered' WHERE text = ? AND state != 'answered' RETURNING pending, sides"
    for pending, sides in db.execute(update, (text,)).fetchall():
        if pending:
            in_force, candidate = (side == label for side in _sides(sides))
            db.execute("INSERT INTO bets (pending, gain) VALUES (?, ?)", (pending, candidate - in_force))
        return True
    return False


def bets(db: sqlite3.Connection, pending: int) -> list[int]:
    return [gain for (gain,) in db.execute("SELECT gain FROM bets WHERE pending = ? ORDER BY id", (pending,))]


def drawn_for(db: sqlite3.Connection, pending: int) -> dict[int, Sides]:
    """The open questions of a pending trial, by text."""
    rows = db.execute("SELECT text, sides FROM questions WHERE pending = ? AND state = 'open'", (pending,))
    return {text: _sides(sides) for text, sides in rows}


def finished_with(db: sqlite3.Connection) -> set[int]:
    """Texts not to ask about again: skipped ones, and labels that the user has had a second look at."""
    query = "SELECT text FROM questions WHERE state = 'skipped' OR (state = 'answered' AND kind = ?)"
    return {text for (text,) in db.execute(query, (Kind.DOUBTFUL_LABEL,))}


def reviewed_examples(db: sqlite3.Connection) -> set[int]:
    """Examples whose label the user has had a second look at."""
    query = "SELECT e.id FROM examples e JOIN questions q ON q.text = e.text WHERE state = 'answered' AND kind = ?"
    return {example for (example,) in db.execute(query, (Kind.DOUBTFUL_LABEL,))}


def _sides(stored: str) -> Sides:
    in_force, candidate = json.loads(stored)
    return in_force, candidate


def awaiting_answers(db: sqlite3.Connection) -> set[int]:
    return {text for (text,) in db.execute("SELECT text FROM questions WHERE state != 'answered'")}
