import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from godel import BadInput, Router
from godel.night.schedule.tries import LOG
from godel.server.token import workspace_token
from godel.service.backup import back_up
from godel.service.verify import verify
from godel.store import Store, backup
from godel.store.app_data import app_data
from godel.store.leftovers import needed_artefacts
from godel.trials.pending import find_pending
from tests.helpers import godel, godel_json
from tests.promises.namespaces import needs_mount_namespaces
from tests.promises.test_disks import in_namespace
from tests.trials.unfitted import leave_pending, trial_of, turn_of, with_day_zero

TEACH_AND_REFIT = """
import sys
from pathlib import Path
from godel import Router
from godel.service.nights import refit_now
from godel.store import Store

with Router(Path(sys.argv[1])) as router, Store(Path(sys.argv[1])) as store:
    for number in range(1, 9):
        router.teach("zq " + "a" * number, "weather")
        print(number, flush=True)
        refit_now(store)
"""


def unpacked(file):
    (place := Path(f"{Path(file).name}-unpacked").absolute()).mkdir()
    subprocess.run(["tar", "-xf", file, "-C", place], check=True)
    (workspace,) = place.iterdir()
    return workspace


def restored(home, name="copy.tar"):
    return unpacked(back_up(home, Path(name)).file)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def refusal(home, file):
    before = names_in(Path.cwd())
    with pytest.raises(BadInput) as raised:
        back_up(home, Path(file))
    assert names_in(Path.cwd()) == before and "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(("name", "compressed"), [("monday.tar", False), ("monday.tar.gz", True), ("monday", False)])
def test_tar_unpacks_a_backup_into_a_private_working_workspace(home, router, name, compressed):
    router.teach("zq is still in the write-ahead log", "weather")
    (written,) = godel_json(home, "backup", name)
    file = Path(name).absolute()
    assert written == {"file": str(file), "bytes": file.stat().st_size, "folder": "monday"}
    assert file.read_bytes().startswith(b"\x1f\x8b") == compressed
    copy = unpacked(file)
    assert copy.name == "monday"
    assert [path.stat().st_mode & 0o777 for path in (file, copy, copy / "godel.db")] == [0o600, 0o700, 0o600]
    assert godel(copy, "verify").returncode == 0
    with Router(copy) as other, Store(copy) as store:
        assert other.route("zq is still in the write-ahead log").confidence == 1
        assert store.db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_it_keeps_the_users_files_and_leaves_out_what_is_passing_or_secret(home, store, save):
    kept = ["ray_config.yaml", "uv.lock", "tools/token", "tools/run.py", "work", "work-journal"]
    passing = [LOG, f"{LOG}.1", "night.lock", "night.failures", ".init-x/godel.db", "tools/__pycache__/run.pyc"]
    for name in (*kept, *passing, "artefacts/.partial-x"):
        save(f"home/{name}", name)
    (home / "tools/run.py").chmod(0o750)
    (home / "elsewhere").symlink_to("../nowhere")
    (home / "godel.toml").rename("settings.toml")
    (home / "godel.toml").symlink_to("../settings.toml")
    os.mkfifo(home / "pipe")
    workspace_token(home), store.cache, store.artefacts.put(b"a leftover")
    copy = restored(home)
    assert names_in(copy) == {"godel.db", "godel.toml", "artefacts", "elsewhere"} | {n.split("/")[0] for n in kept}
    assert names_in(copy / "tools") == {"token", "run.py"}
    assert names_in(copy / "artefacts") == needed_artefacts(store)
    assert [(copy / name).read_text() for name in kept] == kept
    assert (copy / "tools/run.py").stat().st_mode & 0o777 == 0o750
    assert (copy / "elsewhere").readlink() == Path("../nowhere")
    assert (copy / "godel.toml").read_text() == Path("settings.toml").read_text()


def test_databases_in_use_are_copied_as_last_committed(home):
    with app_data(home, "diary") as data:
        data["entry"] = "1"
    with closing(sqlite3.connect(home / "notes.sqlite")) as notes, app_data(home, "diary") as data:
        notes.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('saved')")
        notes.execute("INSERT INTO notes VALUES ('not saved')")
        data["entry"] = "2"
        copy = unpacked(godel_json(home, "backup", "copy.tar")[0]["file"])
    assert names_in(copy) == {"godel.db", "godel.toml", "artefacts", "applications.db", "notes.sqlite"}
    with closing(sqlite3.connect(copy / "notes.sqlite")) as notes, app_data(copy, "diary") as data:
        assert notes.execute("SELECT text FROM notes").fetchall() == [("saved",)]
        assert data == {"entry": "1"}


def test_backups_taken_while_another_process_teaches_and_refits_are_whole(home):
    with subprocess.Popen([sys.executable, "-c", TEACH_AND_REFIT, home], stdout=subprocess.PIPE) as teacher:
        files = {int(number): back_up(home, Path(f"{int(number)}.tar")).file for number in teacher.stdout}
    assert teacher.returncode == 0 and len(files) == 8
    for number, file in files.items():
        with Store(copy := unpacked(file)) as store, Router(copy) as router:
            assert verify(store).problems == []
            assert len(store.ledger.lines()) >= number
            assert router.route("zq " + "a" * number).confidence == 1


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_pending_trial_may_be_dropped_once_the_database_is_copied(empty, monkeypatch, moment):
    """Before or after its variant is read for the list of artefacts."""

    def with_a_newcomer(copied):
        monkeypatch.setattr(backup, "needed_artefacts", needed_artefacts)
        needed = needed_artefacts(copied) if moment == "after" else None
        leave_pending(empty, newcomer)
        assert not (empty.home / "artefacts" / dropped.variant.weights).exists()
        return needed or needed_artefacts(copied)

    leave_pending(with_day_zero(empty), dropped := trial_of(empty, turn_of(empty, "first")))
    newcomer = trial_of(empty, turn_of(empty, "second"), lead=50)
    monkeypatch.setattr(backup, "needed_artefacts", with_a_newcomer)
    with Store(restored(empty.home)) as copy:
        assert find_pending(copy).variant == newcomer.variant.digest
        assert names_in(copy.home / "artefacts") == needed_artefacts(empty) >= set(newcomer.artefacts)


@pytest.mark.parametrize(
    ("file", "problem"),
    [
        ("taken", "exists already"),
        ("dangling", "exists already"),
        (".", "exists already"),
        ("home/copy.tar", "inside the workspace"),
        ("shortcut/artefacts/copy.tar", "inside the workspace"),
        ("missing/copy.tar", "cannot be written: No such file"),
        ("taken/copy.tar", "cannot be written: Not a directory"),
        pytest.param("n" * 300, "cannot be written: File name too long", id="long"),
    ],
)
def test_a_bad_path_is_refused(home, save, file, problem):
    taken = save("taken", "mine")
    Path("dangling").symlink_to("nowhere")
    Path("shortcut").symlink_to(home)
    assert problem in refusal(home, file)
    assert taken.read_text() == "mine"


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_overwritten(home, monkeypatch, hard_links):
    def no_link(*_):
        raise OSError(errno.EPERM, "no hard links on this disk")

    if not hard_links:
        monkeypatch.setattr(os, "link", no_link)
    assert "godel.db" in names_in(restored(home))
    late = Path("late.tar")
    monkeypatch.setattr(backup, "needed_artefacts", lambda store: late.write_text("mine") and needed_artefacts(store))
    with pytest.raises(BadInput, match="exists already"):
        back_up(home, late)
    assert late.read_text() == "mine"


def test_a_damaged_or_missing_artefact_is_named(home, store):
    weights = home / "artefacts" / store.in_force().weights
    weights.write_bytes(b"rot")
    assert f"{weights.name[:8]}" in (message := refusal(home, "copy.tar")) and "is damaged" in message
    weights.unlink()
    assert "is missing" in refusal(home, "copy.tar")


def test_a_damaged_database_is_named(home):
    (home / "applications.db").write_bytes(b"rot" * 1000)
    assert "applications.db cannot be read" in refusal(home, "copy.tar")
    with (home / "godel.db").open("r+b") as database:
        database.seek(-4096, os.SEEK_END)
        database.write(b"\xff" * 4096)
    assert "godel.db" in refusal(home, "copy.tar")


def test_a_broken_ledger_is_named(home, store):
    store.db.executescript("DROP TRIGGER ledger_is_never_edited; UPDATE ledger SET hash = ''")
    assert "the ledger is damaged" in refusal(home, "copy.tar")


def back_up_to_ever_more_room(home):
    disk, refusals = home.parent / "disk", 0
    free = os.statvfs(disk)
    for room in range(0, free.f_bavail * free.f_frsize, 16_384):
        (disk / "filler").write_bytes(bytes(free.f_bavail * free.f_frsize - room))
        try:
            back_up(home, disk / "copy.tar")
            break
        except BadInput as error:
            assert "copy.tar cannot be written" in str(error), error
            assert names_in(disk) == {"filler"}
            refusals += 1
    assert refusals and "godel.db" in names_in(unpacked(disk / "copy.tar"))


@needs_mount_namespaces
def test_a_full_disk_is_named_and_left_as_it_was(empty, tmp_path):
    (tmp_path / "disk").mkdir()
    in_namespace("mount -t tmpfs -o size=2m none disk", back_up_to_ever_more_room, with_day_zero(empty).home)


@needs_mount_namespaces
def test_a_read_only_workspace_can_be_backed_up(home):
    with app_data(home, "diary") as data, closing(sqlite3.connect(home / "notes.sqlite")) as notes:
        notes.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        data["entry"] = "1"
    in_namespace("mount --bind -o ro home home", back_up_beside, home)
    with Store(copy := unpacked("copy.tar")) as store, app_data(copy, "diary") as data:
        assert verify(store).ok and data == {"entry": "1"} and (copy / "notes.sqlite").stat().st_size


def back_up_beside(home):
    back_up(home, home.parent / "copy.tar")
