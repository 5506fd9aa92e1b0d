"""Sentence templates. They belong to a file's declaration of their route, and so share its fate."""

import json
import sqlite3
from collections.abc import Callable

from godel.runtime.templates.block import encode
from godel.store.tables.routes import Declaration


def add_templates(db: sqlite3.Connection, route: int, file: str, blocks: str) -> None:
    """To the file's latest declaration of the route."""
    latest = "SELECT max(id) FROM declarations WHERE route = ? AND file = ? AND name IS NOT NULL"
    db.execute(f"INSERT INTO templates (declaration, blocks) VALUES (({latest}), ?)", (route, file, blocks))


def all_templates(db: sqlite3.Connection) -> list[tuple[Declaration, str]]:
    """Oldest first."""
    query = (
        "SELECT route, import, file, blocks FROM templates t JOIN declarations d ON d.id = declaration ORDER BY t.id"
    )
    return [(Declaration(route, number=number, file=file), blocks) for route, number, file, blocks in db.execute(query)]


def other_examples(db: sqlite3.Connection) -> list[tuple[int, str]]:
    """Of the routes that have templates, from anywhere but the files that gave those."""
    given = "FROM templates JOIN declarations d ON d.id = declaration"
    return db.execute(
        f"SELECT route, t.text FROM examples e JOIN texts t ON t.id = e.text WHERE route IN (SELECT route {given}) "
        f"AND (file IS NULL OR file NOT IN (SELECT file {given}))"
    ).fetchall()


def censor_templates(db: sqlite3.Connection, is_unwanted: Callable[[str], bool]) -> set[str]:
    """Returns the texts that were taken out."""
    verdicts: dict[str, bool] = {}

    def noted(text: str) -> bool:
        if text not in verdicts:
            verdicts[text] = is_unwanted(text)
        return verdicts[text]

    for id, blocks in db.execute("SELECT id, blocks FROM templates").fetchall():
        if (kept := encode(json.loads(blocks), noted)) != blocks:
            db.execute("UPDATE templates SET blocks = ? WHERE id = ?", (kept, id))
    return {text for text, went in verdicts.items() if went}
