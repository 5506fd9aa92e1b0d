"""The program of each trial that had one, by ledger line."""

import sqlite3

from godel.messages import Program


def keep_draft(db: sqlite3.Connection, line: int, program: Program) -> None:
    """One whose episode was forgotten during its trial is not kept."""
    db.execute(
        "INSERT INTO drafts SELECT :line, :kind, :name, :program, :episode "
        "WHERE :episode IS NULL OR :episode IN (SELECT id FROM episodes)",
        {
            "line": line,
            "kind": program.kind,
            "name": program.name,
            "program": program.encoded().decode(),
            "episode": next(iter(program.episodes), None),
        },
    )


def find_draft(db: sqlite3.Connection, line: int) -> Program | None:
    row = db.execute("SELECT program FROM drafts WHERE line = ?", (line,)).fetchone()
    return Program.model_validate_json(row[0]) if row else None


def latest_drafts(db: sqlite3.Connection) -> list[tuple[int, str, str]]:
    """The line, kind and name of each program's last trial, newest first."""
    return db.execute("SELECT max(line), kind, name FROM drafts GROUP BY kind, name ORDER BY 1 DESC").fetchall()
