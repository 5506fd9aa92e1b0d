import sqlite3

import pytest

from godel.messages import Verdict
from godel.night.adopter import Adopter
from godel.workspace.verify import verify
from tests.helpers import crew_for, one_turn


@pytest.fixture
def tamper(store):
    one_turn(store), one_turn(store)
    assert verify(store).ok
    store.db.executescript("DROP TRIGGER ledger_is_never_edited; DROP TRIGGER ledger_is_never_cut;")
    return store.db.execute


@pytest.mark.parametrize("statement", ["DELETE FROM ledger", "UPDATE ledger SET hash = ''"])
def test_the_ledger_is_append_only(store, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        store.db.execute(statement)


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("UPDATE ledger SET line = replace(line, 'refused', 'adopted') WHERE number = 2", "line 2 was edited"),
        ("DELETE FROM ledger WHERE number = 2", "line 2 is missing"),
        ("DELETE FROM ledger WHERE number = 3", "line 3 is missing"),
        ("UPDATE head SET variant = 'elsewhere'", "the head is elsewhere"),
    ],
)
def test_verify_names_what_was_tampered_with(store, tamper, statement, problem):
    tamper(statement)
    (found,) = verify(store).problems
    assert found.startswith(problem)


@pytest.mark.parametrize("part", ["evidence", "weights"])
def test_verify_names_a_damaged_artefact(store, part):
    digest = store.in_force().weights if part == "weights" else store.ledger.line(1).evidence
    (store.home / "artefacts" / digest).write_bytes(b"damaged")
    assert f"artefact {digest[:12]} is damaged" in verify(store).problems[0]


def test_verify_re_derives_verdicts_and_levels(store):
    crew = crew_for(store)
    trial = crew.propose(crew.plan(None).turn.but(level=0.5))
    Adopter(store).conclude(trial, [Verdict(judge=name, passed=True, reason="") for name in trial.turn.panel])
    assert verify(store).problems == [
        "line 2 was tested at a level that the error budget did not grant",
        "line 2: the paired judge's verdict does not follow from the evidence",
    ]
