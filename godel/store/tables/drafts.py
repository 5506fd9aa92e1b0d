"""The program of each trial that had one, by ledger line."""

import sqlite3

from godel.sandbox.program import Program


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
    return Program.decode(row[0].encode()) if row else None


def line_of(db: sqlite3.Connection, program: Program) -> int | None:
    """Of its last trial. None once its episode is erased."""
    query = "SELECT max(line) FROM drafts WHERE kind = ? AND name = ? AND program = ?"
    line: int | None = db.execute(query, (program.kind, program.name, program.encoded().decode())).fetchone()[0]
    return line


def latest_drafts(db: sqlite3.Connection) -> list[tuple[int, Program]]:
    """The last trial under each name, newest first. One that has lost an episode cannot be judged again."""
    lost = "SELECT 1 FROM json_each(program, '$.episodes') WHERE value NOT IN (SELECT id FROM episodes)"
    rows = db.execute(
        f"SELECT max(line), program FROM drafts WHERE NOT EXISTS ({lost}) GROUP BY kind, name ORDER BY 1 DESC"
    )
    return [(line, Program.decode(program.encode())) for line, program in rows]
