"""Candidate examples: a search, labelled with the tool that an agent then called.

The router chose what the agent could pick from, so a candidate is trained on and nothing more. Its origin keeps it
out of every score, it is no exact answer and no goal, and the schema drops it when its text gets another label.
"""

import sqlite3

from godel.corpus.lessons import family_for, stored_request
from godel.store.tables.examples import Origin
from godel.store.tables.state import note_edit
from godel.texts import shape_of, text_key

MOST_CANDIDATES_OF_A_ROUTE = 50

# A near-duplicate counts: training on it would spend a test family, spoil a pin, or answer an open question unasked.
_SPOKEN_FOR = """
SELECT 1 FROM texts t WHERE shape = :shape AND (
    EXISTS (SELECT 1 FROM taught WHERE text = t.id) OR EXISTS (SELECT 1 FROM questions WHERE text = t.id)
    OR EXISTS (SELECT 1 FROM examples WHERE text = t.id AND (origin != :call OR route = :route OR key != :key))
)"""


def add_candidate(db: sqlite3.Connection, text: str, route: int) -> None:
    """One for a family. It takes the place of an earlier candidate with the same text, and of nothing else."""
    named = {"shape": shape_of(text), "key": text_key(text), "route": route, "call": Origin.CALL}
    (count,) = db.execute("SELECT count(*) FROM examples WHERE route = :route AND origin = :call", named).fetchone()
    if count >= MOST_CANDIDATES_OF_A_ROUTE or db.execute(_SPOKEN_FOR, named).fetchone():
        return
    insert = "INSERT INTO examples (text, route, family, origin) VALUES (?, ?, ?, ?)"
    db.execute(insert, (stored_request(db, text), route, family_for(db, text, route), Origin.CALL))
    note_edit(db, needs_refit=True)
