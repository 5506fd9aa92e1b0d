"""From a workspace that the release of format 1 wrote. `test_workspaces_last.py` checks what a user sees of it."""

import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

from godel import Router
from godel.corpus.standing import derive_examples, derive_routes
from godel.service import edit, imports
from godel.service.nights import refit_now
from godel.service.verify import verify
from godel.store import Store
from godel.store.migration import FORMAT_VERSION, format_of
from godel.store.tables.examples import count_examples
from godel.store.tables.imports import all_imports
from godel.texts import shape_of
from tests.promises.namespaces import needs_mount_namespaces
from tests.promises.test_disks import in_namespace
from tests.store.workspaces.write import FOLDER, TAUGHT

WEATHER, MUSIC = 1, 2


@pytest.fixture
def home(tmp_path):
    with tarfile.open(FOLDER / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "home"


def unmigrated(home):
    return closing(sqlite3.connect(home / "godel.db", isolation_level=None))


def add_as_format_1_did(home, file, *rows, origin="file", fold=0):
    with unmigrated(home) as db:
        for text, route in rows:
            db.execute("INSERT OR IGNORE INTO texts (key, text, shape) VALUES (?1, ?1, ?2)", (text, shape_of(text)))
            db.execute("INSERT OR IGNORE INTO families (key, fold) VALUES (?, ?)", (shape_of(text), fold))
            db.execute(
                "INSERT INTO examples (text, route, family, origin, file) "
                "SELECT t.id, ?, f.id, ?, ? FROM texts t JOIN families f ON f.key = shape WHERE t.key = ?",
                (route, origin, file, text),
            )
        db.execute("UPDATE corpus SET revision = revision + 1")


def shape(db):
    """Each table of format 1, with its columns."""
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    return {name: [column[1] for column in db.execute(f"PRAGMA table_info({name})")] for (name,) in tables}


def rows_of(db, tables):
    return {name: set(db.execute(f"SELECT {', '.join(columns)} FROM {name}")) for name, columns in tables.items()}


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def listed(store):
    return [(one.file.rpartition("/")[2], one.rows, one.state) for one in imports.list_imports(store)]


def test_opening_it_migrates_it_and_keeps_every_row_and_artefact(home):
    with unmigrated(home) as db:
        assert format_of(db) == 1
        before, artefacts = rows_of(db, tables := shape(db)), files_of(home / "artefacts")
    assert all(before[name] for name in ("examples", "taught", "ledger", "drafts", "episodes", "traffic"))
    with Store(home) as store:
        assert format_of(store.db) == FORMAT_VERSION
        assert rows_of(store.db, tables) == before and files_of(home / "artefacts") == artefacts
        assert store.in_force().digest == store.ledger.head()
        assert not store.db.execute("PRAGMA foreign_key_check").fetchall()


def test_its_schema_is_that_of_a_new_workspace(home, empty):
    query = "SELECT type, name, sql FROM sqlite_master"
    with Store(home) as store:
        assert set(store.db.execute(query)) == set(empty.db.execute(query))


def test_deriving_the_corpus_again_changes_nothing(home):
    # One text under three labels, of which one file gave the first and the last.
    for file, route in [("/a.csv", 1), ("/b.csv", 2), ("/a.csv", 3)]:
        add_as_format_1_did(home, file, ("stop", route))
    add_as_format_1_did(home, "/a.json", ("old words", MUSIC), origin="definition")
    add_as_format_1_did(home, "/b.json", ("new words", MUSIC), origin="definition")
    add_as_format_1_did(home, None, ("any tunes", MUSIC), origin="call")
    with Store(home) as store:
        before = rows_of(store.db, tables := shape(store.db))
        assert not any(derive_examples(store.db, None))
        derive_routes(store.db)
        assert rows_of(store.db, tables) == before


def test_its_files_are_imports_that_can_be_undone(home):
    add_as_format_1_did(home, "/data/../more.csv", ("any hail", WEATHER))
    with Store(home) as store:
        assert listed(store) == [("train.csv", 191, "learned"), ("test.csv", 16, "learned"), ("more.csv", 1, "waiting")]
        assert all_imports(store.db)[2].source == "/more.csv"
        before = count_examples(store.db)
        assert [imports.undo(store, number).removed for number in (3, 1)] == [1, 191]
        assert {"boil", "find_note_then_read_note"} < {route.name for route in edit.list_routes(store)}
        assert count_examples(store.db) == before - 192 and verify(store).problems == []


def test_what_a_file_gave_after_the_last_fit_waits_and_is_judged_by_itself(home):
    with unmigrated(home) as db:
        (train,) = db.execute("SELECT file FROM examples WHERE id = 1").fetchone()
    add_as_format_1_did(home, train, ("will it hail today", WEATHER))
    add_as_format_1_did(home, "/aside.csv", ("any tunes", MUSIC), fold=5)
    with Store(home) as store:
        assert listed(store)[2:] == [("train.csv", 1, "waiting"), ("aside.csv", 1, "learned")]
        assert refit_now(store)[0].imports == (3,)  # A second refit learns the parameters of its skill.
        assert listed(store)[2] == ("train.csv", 1, "learned")


def test_a_damaged_variant_does_not_stop_it(home):
    for path in (home / "artefacts").iterdir():
        path.write_bytes(b"damaged")
    with Store(home) as store:
        assert format_of(store.db) == FORMAT_VERSION and verify(store).problems


OPEN = """
import os, signal, sys
from pathlib import Path
from godel.store import Store, migration

def interrupted(file, statements=migration._statements):
    for statement in statements(file):
        yield statement
        if sys.argv[2] in statement:
            {interruption}

migration._statements = interrupted
{prelude}
Store(Path(sys.argv[1])).close()
"""


def opening(home, after, interruption="pass", prelude=""):
    """A process that opens the workspace, and does something after one statement of the migration."""
    script = OPEN.format(interruption=interruption, prelude=prelude)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-uc", script, home, after], text=True, **pipes)


@pytest.mark.parametrize("after", ["CREATE TABLE imports", "DROP TABLE examples", "CREATE VIEW examples"])
def test_a_kill_leaves_format_1_whole(home, after):
    with unmigrated(home) as db:
        before = list(db.iterdump())
    # With no room in SQLite's cache, the unfinished work is on disk when the kill comes.
    spill = "from godel.store import database; database._PRAGMAS += ('cache_size = 1',)"
    with opening(home, after, "os.kill(os.getpid(), signal.SIGKILL)", spill) as child:
        assert child.wait() == -signal.SIGKILL
    assert (home / "godel.db-wal").stat().st_size
    with unmigrated(home) as db:
        assert (format_of(db), list(db.iterdump())) == (1, before)
    with Store(home) as store:
        assert len(listed(store)) == 2 and verify(store).problems == []


def test_two_processes_that_open_it_at_once_migrate_it_once(home):
    announce = "begin = migration.transaction; migration.transaction = lambda db: print('waits') or begin(db)"
    with opening(home, "DROP TABLE examples", "print('midway'); input()") as first:
        assert first.stdout.readline() == "midway\n"
        with opening(home, "", "print('migrates')", announce) as second:
            assert second.stdout.readline() == "waits\n"
            first.communicate("go on\n")
            assert (first.returncode, second.communicate()[0], second.returncode) == (0, "", 0)
    with Store(home) as store:
        assert len(listed(store)) == 2 and verify(store).problems == []


def answer_but_fail_to_write(home):
    with Router(home) as router, Store(home) as store:
        assert router.route(TAUGHT).route == "boil" and router.route("will it rain").best == "weather"
        assert len(listed(store)) == 2 and verify(store).problems == []
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            router.teach("is it damp", "weather")


@needs_mount_namespaces
def test_on_a_read_only_disk_it_answers_and_stays_as_it_is(home):
    before = files_of(home)
    in_namespace("mount --bind -o ro home home", answer_but_fail_to_write, home)
    assert files_of(home) == before
