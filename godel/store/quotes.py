"""Taking a secret or a forgotten text out of the places, other than artefacts, where text is kept as it came."""

import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from godel.masking import Censor, Secrets
from godel.sandbox.program import Program
from godel.store.tables.episodes import censor_episodes
from godel.store.tables.erasure import note_erasure
from godel.store.tables.state import note_edit
from godel.store.tables.texts import bar, replace_text

LOGS = ("night.log", "night.log.1", "night.failures")


def censor_rows(
    db: sqlite3.Connection, censor: Censor, holds: Callable[[Program], bool], *, bars: bool
) -> Counter[str]:
    """Returns how many of each kind were changed. With `bars`, no file brings those back as they were."""
    episodes = censor_episodes(db, censor)
    descriptions = _censor_column(db, censor, "declarations", "description")
    descriptions |= _censor_column(db, censor, "routes", "description")
    _censor_column(db, censor, "nights", "reason")
    rows = db.execute("SELECT line, program FROM drafts").fetchall()
    drafts = [(line,) for line, program in rows if holds(Program.decode(program.encode()))]
    db.executemany("DELETE FROM drafts WHERE line = ?", drafts)
    for quoting in (*episodes, *descriptions) if bars else ():
        bar(db, quoting)
    if descriptions:
        note_edit(db, needs_refit=True)
    return +Counter(episode=len(episodes), description=len(descriptions), draft=len(drafts))


def mask_rows(db: sqlite3.Connection, secrets: Secrets) -> None:
    """For what was stored before it was known to be a secret."""
    changed = bool(censor_rows(db, secrets, lambda program: holds_secret(program, secrets), bars=False))
    for id, text in db.execute("SELECT id, text FROM texts").fetchall():
        if (masked := secrets.mask(text)) != text:
            replace_text(db, id, masked)
            note_edit(db, needs_refit=False)
            changed = True
    if _censor_column(db, secrets, "claims", "written") or changed:
        note_erasure(db)


def holds_secret(program: Program, secrets: Secrets) -> bool:
    """What a person wrote into a program is theirs to keep there."""
    return program.author != "person" and secrets.mask(program.source) != program.source


def censor_logs(home: Path, censor: Censor) -> int:
    """In place, since a night may have one open. Returns how many were changed."""
    changed = 0
    for name in LOGS:
        with suppress(FileNotFoundError), (home / name).open("r+b") as file:
            before = file.read().decode(errors="surrogateescape")
            if (after := censor.mask(before)) != before:
                changed += 1
                file.truncate(file.seek(0))  # First, so that on a full disk it is the log that is lost.
                file.write(after.encode(errors="surrogateescape"))
    return changed


def _censor_column(db: sqlite3.Connection, censor: Censor, table: str, column: str) -> set[str]:
    """Returns the values that were changed, as they were."""
    values = db.execute(f"SELECT DISTINCT {column} FROM {table} WHERE {column} != ''").fetchall()
    changes = {value: masked for (value,) in values if (masked := censor.mask(value)) != value}
    db.executemany(f"UPDATE {table} SET {column} = ?2 WHERE {column} = ?1", changes.items())
    return set(changes)
