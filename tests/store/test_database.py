import multiprocessing
import random
import re
import sqlite3
from contextlib import closing

import pytest

from godel import BadInput, Router
from godel.service import edit, erasure
from godel.store import Store, database
from godel.store.tables import traffic
from godel.store.tables.texts import erase_text, find_text


def marks_on_disk(home):
    # The databases are read only once they are closed, since closing any file drops a process's locks on it.
    return {mark.decode() for path in home.glob("*.db*") for mark in re.findall(rb"zq\w{10}", path.read_bytes())}


def test_forget_leaves_no_copy_that_sqlite_made_when_it_moved_rows_between_pages(empty):
    chance = random.Random(1)
    texts = [f"zq{chance.getrandbits(40):010x} " + "word " * chance.randrange(30) for _ in range(3000)]
    last, *others = chance.sample(texts, 1500)
    with empty.writing():
        traffic.observe(empty.db, texts, len(texts))
        for text in others:
            erase_text(empty.db, find_text(empty.db, text))
    erasure.forget(empty, last)
    empty.close()
    assert marks_on_disk(empty.home) == {text[:12] for text in set(texts) - {last, *others}}


def test_forget_says_so_if_a_reader_keeps_the_text_on_disk(home, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_FOR_WRITERS_SECONDS", 0.05)
    with Store(home) as store, closing(sqlite3.connect(home / "godel.db")) as reader:
        assert not erasure.forget(store, "play some jazz").left
        edit.teach(store, "zq0123456789", "email")
        reader.executescript("BEGIN; SELECT * FROM texts")
        erased = erasure.forget(store, "zq0123456789")
    assert erased.failed and "another program keeps reading" in erased.left[0]


def test_a_forked_router_sees_edits_and_keeps_its_own_after_its_parent_has_closed(home):
    context = multiprocessing.get_context("fork")
    parents_end, childs_end = context.Pipe()

    def in_the_child():
        childs_end.send(router.route("hello").variant)
        childs_end.recv()
        router.teach("from the child", "music")
        childs_end.send(router.route("from the parent").route)

    with Router.open(home) as router:
        child = context.Process(target=in_the_child, daemon=True)
        child.start()
        childs_end.close()
        parents_end.recv()
    with Router.open(home) as reopened:
        reopened.teach("from the parent", "timer")
        parents_end.send(None)
        assert parents_end.recv() == "timer"
        assert reopened.route("from the child").confidence == 1
    child.join(60)


def test_an_sqlite_that_is_too_old_is_named(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(BadInput, match=r"needs 3\.35"):
        Store(home)


def test_the_log_stays_short_and_no_writer_can_race_a_checkpoint(tmp_path, monkeypatch):
    path, real_connect, rivals = tmp_path / "a.db", database.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            try:
                rivals.append(rival.execute("DELETE FROM a"))
            except sqlite3.OperationalError as error:
                rivals.append(str(error))

    def watched(path):
        db = real_connect(path)
        db.set_trace_callback(try_to_write)
        return db

    monkeypatch.setattr(database, "connect", watched)
    with closing(watched(path)) as db, closing(sqlite3.connect(path, 0, isolation_level=None)) as rival:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE a (b)")
        for _ in range(15):
            with database.transaction(db):
                db.execute("INSERT INTO a VALUES (zeroblob(1000000))")
            assert database.file_stamp(path)[1] < 5_500_000
        assert db.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        assert db.execute("SELECT count(*) FROM a").fetchone() == (15,)
    assert rivals == ["database is locked"] * 3
