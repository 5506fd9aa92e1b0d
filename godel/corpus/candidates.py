"""Candidate examples: a search, labelled with the tool that an agent then called.

The router chose what the agent could pick from, so a candidate is trained on and nothing more. Its origin keeps it
out of every score, it is no exact answer and no goal, and it gives way when its text gets another label.
"""

import sqlite3

from godel.corpus.standing import derive_examples
from godel.runtime.arguments.marks import Annotation, Arguments
from godel.store.tables.annotations import encode
from godel.store.tables.claims import Claim, add_claims, count_candidates, delete_claims, is_spoken_for
from godel.store.tables.examples import Origin
from godel.store.tables.families import family_for
from godel.store.tables.state import note_edit
from godel.store.tables.texts import forgotten, stored_request
from godel.texts import MAX_TEXT_LENGTH, shape_of, text_key

MOST_CANDIDATES_OF_A_ROUTE = 50


def add_candidate(db: sqlite3.Connection, text: str, route: int, arguments: Arguments | None = None) -> None:
    """One for a family. It takes the place of an earlier candidate with the same text, and of nothing else."""
    if count_candidates(db, route) >= MOST_CANDIDATES_OF_A_ROUTE or forgotten(db)(text):
        return
    # A near-duplicate counts: training on it would spend a test family, spoil a pin, or answer an open question.
    if is_spoken_for(db, shape_of(text), text_key(text), route):
        return
    annotation = None if arguments is None else encode(Annotation(arguments=arguments))
    if len(annotation or "") > MAX_TEXT_LENGTH:  # Such as the whole of a file that the agent wrote.
        annotation = None
    claim = Claim(stored_request(db, text), route, family_for(db, text, route), Origin.CALL, annotation=annotation)
    delete_claims(db, text=claim.text, origin=Origin.CALL)
    add_claims(db, [(claim, text)])
    derive_examples(db, [claim.text])
    note_edit(db, needs_refit=True)
