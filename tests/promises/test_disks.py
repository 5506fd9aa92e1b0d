"""A real full disk and a real read-only folder, in a mount namespace of the test's own."""

import os
import shlex
import shutil
import sqlite3
import subprocess
import sys

import pytest

from godel import BadInput, Router
from godel.service import erasure
from godel.service.nights import refit_now
from godel.service.status import status
from godel.service.verify import verify
from godel.store import Store
from godel.store.tables.texts import find_text
from tests.promises.namespaces import needs_mount_namespaces
from tests.promises.test_forgetting import TEXT, WORD, learn
from tests.traces import marks_of, traces

pytestmark = needs_mount_namespaces


def in_namespace(mounting, function, home):
    script = f"from pathlib import Path; from {function.__module__} import *; {function.__name__}(Path({str(home)!r}))"
    python = shlex.join([sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}; {script}"])
    done = subprocess.run(["unshare", "-rm", "sh", "-ec", f"{mounting}; {python}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def fill_the_disk_bit_by_bit(home):
    filler, acknowledged, failures = home.parent / "filler", [], 0
    for room in range(0, 400_000, 20_480):
        free = os.statvfs(home)
        filler.write_bytes(bytes(max(0, free.f_bavail * free.f_frsize - room)))
        text = f"zq {'a' * (room // 20_480 + 1)}"
        with Router(home) as router:
            assert router.route("will it rain").best == "weather"
            try:
                router.teach(text, "weather")
                acknowledged.append(text)
                with Store(home) as store:
                    refit_now(store)
            except (OSError, sqlite3.OperationalError, BadInput):
                failures += 1
            filler.unlink()
            with Router(home) as other:
                other.teach(f"{text} later", "weather")
            assert all(router.route(text).confidence == 1 for text in (*acknowledged, f"{text} later"))
        with Store(home) as store:
            assert verify(store).ok
    with Store(home) as store:
        refit_now(store)
        assert failures and acknowledged and store.ledger.lines()[-1].outcome == "adopted"


def test_a_full_disk_loses_nothing_and_the_router_still_answers(home, tmp_path):
    (tmp_path / "disk").mkdir()
    mounting = f"mount -t tmpfs -o size=8m none disk; cp -r {shlex.quote(str(home))} disk"
    in_namespace(mounting, fill_the_disk_bit_by_bit, tmp_path / "disk/home")


def forget_with_little_room(template):
    home, filler, outcomes = template.with_name("copy"), template.with_name("filler"), set()
    with Store(template) as store:
        marks = marks_of(store, TEXT, WORD)
        learn(store)
    for room in (0, 70_000, 140_000, 280_000):
        shutil.copytree(template, home)
        with Store(home) as store:
            before, free = list(store.db.iterdump()), os.statvfs(home)
            filler.write_bytes(bytes(max(0, free.f_bavail * free.f_frsize - room)))
            try:
                erased = erasure.forget(store, TEXT)
            except (OSError, sqlite3.OperationalError):
                outcomes.add("refused")
                assert list(store.db.iterdump()) == before
            else:
                outcomes.add("unfinished" if erased.failed else "done")
                assert not find_text(store.db, TEXT) and (erased.left or not traces(home, marks))
            filler.unlink()
            assert verify(store).ok and not erasure.forget(store, TEXT).left and not traces(home, marks)
        shutil.rmtree(home)
    assert outcomes >= {"refused", "unfinished"}, outcomes


def test_on_a_full_disk_forget_changes_nothing_or_names_what_is_left(home, tmp_path):
    (tmp_path / "disk").mkdir()
    mounting = f"mount -t tmpfs -o size=8m none disk; cp -r {shlex.quote(str(home))} disk"
    in_namespace(mounting, forget_with_little_room, tmp_path / "disk/home")


def read_but_fail_to_write(home):
    with Router(home) as router, Store(home) as store:
        assert router.route("will it rain").best == "weather"
        assert verify(store).ok and status(store).routes == 4
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            router.teach("is it damp", "weather")


def test_a_read_only_workspace_answers_and_refuses_edits(home):
    in_namespace("mount --bind -o ro home home", read_but_fail_to_write, home)
