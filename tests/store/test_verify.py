import re
import sqlite3
from pathlib import Path

import pytest

from godel import BadInput, Router
from godel.service.verify import verify
from godel.store import Store
from godel.store.lines import Verdict
from godel.trials.adopter import Adopter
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
        ("DELETE FROM ledger WHERE number > 1", "lines 2 to 3 are missing"),
        ("UPDATE ledger SET line = replace(line, 'refused', 'refus' || x'ff') WHERE number = 3", "line 3 was edited"),
        ("UPDATE head SET variant = 'elsewhere'", "the head is elsewhere"),
    ],
)
def test_verify_names_what_was_tampered_with(store, tamper, statement, problem):
    tamper(statement)
    (found,) = verify(store).problems
    assert found.startswith(problem)


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


HARMS = {"damaged": flip_a_bit, "missing": Path.unlink, "unreadable": lambda path: (path.unlink(), path.mkdir())}


@pytest.mark.parametrize("harm", HARMS)
def test_verify_names_every_harmed_artefact_at_once(store, harm):
    digests = store.in_force().artefacts() - {store.ledger.head()} | {store.ledger.line(1).evidence}
    for digest in digests:
        HARMS[harm](store.home / "artefacts" / digest)
    named = [re.match(rf"line 1: artefact (\w+) is {harm}", problem)[1] for problem in verify(store).problems]
    assert sorted(named) == sorted(digest[:12] for digest in digests)


@pytest.mark.parametrize("harm", ["damaged", "missing"])
@pytest.mark.parametrize("part", ["variant", "weights", "graph", "tokenizer"])
def test_a_router_refuses_each_harmed_artefact_that_it_reads_and_verify_names_it(store, part, harm):
    variant = store.in_force()
    digest = ({"variant": variant.digest, "weights": variant.weights} | dict(variant.encoders[0]))[part]
    HARMS[harm](store.home / "artefacts" / digest)
    with pytest.raises(BadInput, match=f"artefact {digest[:12]} is {harm}") as refusal:
        Router.open(store.home)
    assert verify(store).problems == [f"line 1: {refusal.value}"]


def test_verify_names_a_damaged_artefact_of_the_pending_candidate(store):
    crew = crew_for(store)
    trial = crew.propose(crew.plan(None).turn)
    crew.conclude(trial, crew.judge(trial))
    line = Adopter(store).make_pending(trial)
    assert verify(store).ok
    flip_a_bit(store.home / "artefacts" / trial.variant.weights)
    (found,) = verify(store).problems
    assert found.startswith(f"line {line.number}: artefact {trial.variant.weights[:12]} is damaged")


@pytest.mark.parametrize(("table", "old", "new"), [("ledger", b"\x0d", b"\xff"), ("ledger_by_key", b"init", b"edit")])
def test_verify_finds_a_damaged_page_of_the_database(home, table, old, new):
    with Store(home) as store:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = store.db.execute(query, (table,)).fetchone()
    data, start = (home / "godel.db").read_bytes(), (page - 1) * size
    (home / "godel.db").write_bytes(data[:start] + data[start:].replace(old, new, 1))
    with Store(home) as store:
        assert not verify(store).ok


def test_verify_re_derives_verdicts_and_levels(store):
    crew = crew_for(store)
    trial = crew.propose(crew.plan(None).turn.but(level=0.5))
    Adopter(store).conclude(trial, [Verdict(judge=name, passed=True, reason="") for name in trial.turn.panel])
    assert verify(store).problems == [
        "line 2 was tested at a level that the error budget did not grant",
        "line 2: the paired judge's verdict does not follow from the evidence",
    ]
