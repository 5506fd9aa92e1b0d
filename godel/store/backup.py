"""The whole workspace as one tar archive, taken while other processes use it."""

import io
import os
import shutil
import sqlite3
import stat
import tarfile
import time
from contextlib import closing, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import BinaryIO

from godel.errors import BadInput
from godel.settings import SETTINGS_FILE
from godel.store.artefacts import make_durable
from godel.store.database import connect, file_stamp, snapshot
from godel.store.leftovers import needed_artefacts
from godel.store.quotes import LOGS
from godel.store.scratch import BACKUP, backup_scratch
from godel.store.store import ARTEFACTS, CACHE, DATABASE, Store

_APPLICATIONS = "applications.db"
# A restored workspace makes its own token, so that a backup opens no running server.
_LEFT_OUT = (CACHE, "token", "night.lock", *LOGS, ".init-*", f"{BACKUP}*")
_SIDE_FILES = ("wal", "shm", "journal")
_SQLITE_HEADER = b"SQLite format 3\0"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_READ_ONLY = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


def write_backup(home: Path, file: Path) -> str:
    """Whole or not at all, and for the owner alone. Returns the name of the folder that it unpacks into."""
    Store(home).close()  # What is no workspace gets its own message.
    folder = file.name.removesuffix(".gz").removesuffix(".tgz").removesuffix(".tar").strip(".") or "workspace"
    try:
        if Path(os.path.realpath(file.parent)).is_relative_to(home.resolve()):
            raise BadInput(f"{file} is inside the workspace, and would be lost with it; name a file elsewhere")
        if os.path.lexists(file):
            raise FileExistsError
        # Beside the file, so that no text is written to a third disk.
        with backup_scratch(home, file.parent) as scratch:
            _publish(_pack_until_whole(home, scratch, folder, file.suffix in (".gz", ".tgz")), file)
    except FileExistsError:
        raise BadInput(f"{file} exists already; name a new file") from None
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"{file} cannot be written: {cause}; name a file in a folder with room for it") from error
    return folder


def own_files(home: Path) -> list[Path]:
    """The settings, and whatever else the user keeps in the workspace."""
    ours = (DATABASE, ARTEFACTS, _APPLICATIONS, *_LEFT_OUT)
    theirs = [path for path in _contents(home) if not any(fnmatchcase(path.name, name) for name in ours)]
    return [file for path in theirs for file in (path, *sorted(path.rglob("*"))) if file.is_file()]


def _pack_until_whole(home: Path, scratch: Path, folder: str, compress: bool) -> Path:
    """A night may drop the pending trial, and its artefacts, just after the database is copied.

    The next copy does not need them, so only a problem that comes twice is damage. No writer is held up.
    """
    partial, problems = scratch / "archive", set[str]()
    partial.touch(mode=0o600)
    while True:
        try:
            with partial.open("wb") as output:
                with tarfile.open(fileobj=output, mode="w:gz" if compress else "w") as tar:
                    _Archive(tar, folder, home, scratch).fill()
                output.flush()
                os.fsync(output.fileno())
            return partial
        except BadInput as problem:
            if str(problem) in problems:
                raise
            problems.add(str(problem))


def _publish(partial: Path, file: Path) -> None:
    try:
        os.link(partial, file)  # Unlike a rename, it replaces nothing.
    except OSError:  # Either the name is taken, which this finds again, or the disk has no hard links.
        file.touch(mode=0o600, exist_ok=False)
        try:
            partial.replace(file)
        except BaseException:
            file.unlink(missing_ok=True)
            raise
    with suppress(OSError):  # Not every disk can sync a folder, and the file is whole by now.
        make_durable(file.parent)


class _Archive:
    def __init__(self, tar: tarfile.TarFile, folder: str, home: Path, scratch: Path) -> None:
        self._tar, self._folder, self._home, self._scratch = tar, folder, home, scratch
        self._owner = (home / DATABASE).stat()

    def fill(self) -> None:
        self._add_entry(self._home, tarfile.DIRTYPE, 0o700)
        self._add_database_and_artefacts()
        for path in _contents(self._home):
            if not any(fnmatchcase(path.name, name) for name in (DATABASE, ARTEFACTS, *_LEFT_OUT)):
                self._add(path, follow=path.name in (SETTINGS_FILE, _APPLICATIONS))

    def _add_database_and_artefacts(self) -> None:
        copy = self._scratch / DATABASE
        with Store(self._home) as store:
            _copy_database(store.db, self._home / DATABASE, copy)
        with Store(self._scratch) as copied:
            copied.artefacts = store.artefacts
            for problem in copied.ledger.breaks():
                raise BadInput(f"the ledger is damaged ({problem}); restore it from an earlier backup")
            digests = needed_artefacts(copied)
        self._add_entry(self._home / ARTEFACTS, tarfile.DIRTYPE, 0o700)
        for digest in sorted(digests):
            self._add_content(self._home / ARTEFACTS / digest, io.BytesIO(store.artefacts.get(digest)))
        with copy.open("rb") as content:
            self._add_content(self._home / DATABASE, content)
        copy.unlink()

    def _add(self, path: Path, *, follow: bool = False) -> None:
        """Sockets and pipes are passed over, and so is what was deleted since the folder was listed."""
        try:
            status = path.stat(follow_symlinks=follow)
            if stat.S_ISLNK(status.st_mode):
                self._add_entry(path, tarfile.SYMTYPE, status.st_mode, link=str(path.readlink()))
            elif stat.S_ISDIR(status.st_mode):
                self._add_entry(path, tarfile.DIRTYPE, status.st_mode)
                for inner in _contents(path):
                    self._add(inner)
            elif stat.S_ISREG(status.st_mode):
                with self._still_copy(path).open("rb") as content:
                    self._add_content(path, content, status.st_mode, status.st_mtime)
        except OSError as error:
            if error.filename != str(path):
                raise
            if not isinstance(error, FileNotFoundError):
                raise BadInput(f"{path} cannot be read: {error.strerror}; let this user read it, or move it") from error

    def _still_copy(self, path: Path) -> Path:
        """tar needs the size first, and a file in use may change. A tool's database is copied as godel's are."""
        copy = self._scratch / "copy"
        if _is_database(path):
            with closing(_open_database(path)) as db:
                _copy_database(db, path, copy)
        else:
            with path.open("rb") as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
        return copy

    def _add_content(self, path: Path, content: BinaryIO, mode: int = 0o600, changed: float | None = None) -> None:
        entry = self._entry(path, mode)
        entry.size, entry.mtime = content.seek(0, os.SEEK_END), int(changed or entry.mtime)
        content.seek(0)
        self._tar.addfile(entry, content)

    def _add_entry(self, path: Path, kind: bytes, mode: int, link: str = "") -> None:
        entry = self._entry(path, mode)
        entry.type, entry.linkname = kind, link
        self._tar.addfile(entry)

    def _entry(self, path: Path, mode: int) -> tarfile.TarInfo:
        entry = tarfile.TarInfo(str(self._folder / path.relative_to(self._home)))
        entry.mode, entry.mtime = mode & 0o777, int(time.time())
        entry.uid, entry.gid = self._owner.st_uid, self._owner.st_gid
        return entry


def _contents(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.name != "__pycache__" and not _is_side_file(path)]


def _is_side_file(path: Path) -> bool:
    """What it holds is in the copy of its database."""
    database, _, ending = path.name.rpartition("-")
    return ending in _SIDE_FILES and _is_database(path.parent / database)


def _is_database(path: Path) -> bool:
    if path.name in (DATABASE, _APPLICATIONS, CACHE):
        return True  # Unopened, because closing a file drops the locks that this process's SQLite holds on it.
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _open_database(path: Path) -> sqlite3.Connection:
    try:
        try:
            return connect(path)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _READ_ONLY or file_stamp(path)[1]:
                raise
            return snapshot(path)
    except sqlite3.DatabaseError as error:
        raise BadInput(f"{path} cannot be read: {error}; mend it, or move it out of the workspace") from error


def _copy_database(source: sqlite3.Connection, path: Path, copy: Path) -> None:
    """In one step, so that it is of one moment however often others write."""
    copy.unlink(missing_ok=True)
    with closing(sqlite3.connect(copy)) as target:
        try:
            source.backup(target)
            (finding,) = target.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                raise
            finding = str(error)
    if finding != "ok":
        raise BadInput(f"{path} is damaged ({' '.join(finding.split())}); restore it from an earlier backup")
