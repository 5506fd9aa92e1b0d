"""From the rows of files to claims."""

import sqlite3
from collections import Counter, defaultdict
from functools import cache

from godel.corpus.accounting import Intake, Taken
from godel.corpus.annotations import to_store
from godel.formats.rows import LeftOut, Place, Row
from godel.store.tables.claims import Claim, claims_on
from godel.store.tables.examples import Origin
from godel.store.tables.families import (
    TEST_SLICE,
    assign_families,
    family_key,
    find_family,
)
from godel.store.tables.imports import Import
from godel.store.tables.questions import awaiting_answers, record_answer
from godel.store.tables.state import corpus_state
from godel.store.tables.texts import store_text
from godel.texts import text_key


def take_rows(
    db: sqlite3.Connection, rows: dict[Import, list[Row]], route_of: dict[str | None, int], intake: Intake
) -> list[Taken]:
    """A claim for each row, with its text stored and its family in a fold."""
    may_test, asked, taken = not corpus_state(db).own_test_file, awaiting_answers(db), []
    families: dict[str, str] = {}
    source_of = cache(lambda file: Place(file).source)
    keys: dict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
    for one, own in rows.items():
        for row in own:
            route, key = route_of[row.label], text_key(row.text)
            family = families[key] = families.get(key) or family_key(db, row.text, route, row.family)
            if row.origin and not may_test and (find_family(db, family) or (0, 0))[1] == TEST_SLICE:
                intake.left_out.append(LeftOut(row.place, "its family is in your test file"))
                continue
            claim = claim_of(db, row, route, one.number, source_of(row.place.file))
            if claim.text in asked and row.origin == Origin.FILE and _answers_a_question(db, claim):
                claim = claim._replace(origin=Origin.QUESTION, replaces=True)
            if claim.origin:
                keys[route, claim.origin == Origin.FILE][family] += 1
            taken.append(Taken(row, claim, family))
    for (route, is_scored), of_route in keys.items():
        assign_families(db, route, of_route, may_test=may_test and is_scored)
    ids = {key: found[0] for of_route in keys.values() for key in of_route if (found := find_family(db, key))}
    return [
        one._replace(claim=one.claim._replace(family=ids[one.family])) if one.claim.origin else one for one in taken
    ]


def claim_of(db: sqlite3.Connection, row: Row, route: int, number: int, file: str) -> Claim:
    goal = row.goal if row.origin else row.goal is not False
    text = store_text(db, row.text)
    annotation = to_store(db, row.annotation, row.text, text)
    return Claim(text, route, None, row.origin, goal, False, number, file, row.place.line, annotation)


def _answers_a_question(db: sqlite3.Connection, claim: Claim) -> bool:
    """Adding a file again is no second look at its labels."""
    again = any(
        (old.route, old.file) == (claim.route, claim.file) and old.stands for old in claims_on(db, [claim.text])
    )
    return not again and record_answer(db, claim.text, claim.route)
