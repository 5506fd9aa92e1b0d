"""Each time that a text was given a label, and what follows from those: the examples and the exact answers."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from godel.store.tables import LISTED
from godel.store.tables.examples import Origin

_LABELLERS: dict[str | None, str] = {Origin.CALL: "agent", Origin.DEFINITION: "godel", Origin.SKILL: "godel"}


class Claim(NamedTuple):
    text: int
    route: int
    family: int | None = None
    origin: str | None = None
    """None for a pin, which is no example."""
    goal: bool | None = None
    """Given if the label is the text's exact answer: whether that is a goal too."""
    replaces: bool = False
    """Whether it takes the place of the text's other labels."""
    number: int | None = None
    """Of its import."""
    file: str | None = None
    line: int | None = None
    annotation: str | None = None
    """Encoded."""
    id: int = 0
    stands: bool = False


_COLUMNS = "text, route, family, origin, goal, replaces, import, file, line, annotation"


def add_claims(db: sqlite3.Connection, claims: Iterable[tuple[Claim, str]]) -> None:
    """Each with its text as it was written."""
    (arrived,) = db.execute("SELECT coalesce(max(id), 0) FROM arrivals").fetchone()
    db.executemany(
        f"INSERT INTO claims ({_COLUMNS}, labeller, after_arrival, written) "
        "SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, nullif(?13, text) FROM texts WHERE id = ?1",
        ((*claim[:10], _LABELLERS.get(claim.origin, "user"), arrived, written) for claim, written in claims),
    )


def claims_on(db: sqlite3.Connection, texts: Collection[int] | None) -> list[Claim]:
    """By text, oldest first. With None, those on every text."""
    where, values = ("1", ()) if texts is None else (f"text IN {LISTED}", (json.dumps(list(texts)),))
    rows = db.execute(f"SELECT {_COLUMNS}, id, stands FROM claims WHERE {where} ORDER BY text, id", values)
    return list(map(Claim._make, rows))


def texts_of_import(db: sqlite3.Connection, number: int) -> set[int]:
    return {text for (text,) in db.execute("SELECT text FROM claims WHERE import = ?", (number,))}


def spellings(db: sqlite3.Connection) -> dict[int, str | None]:
    """How each text was written in its first example, or else its pin. None if that is how it is stored."""
    query = "SELECT text, written FROM claims WHERE stands = 1 OR goal IS NOT NULL ORDER BY stands, id DESC"
    return dict(db.execute(query))


def set_standing(db: sqlite3.Connection, changes: Iterable[tuple[bool, int]]) -> None:
    db.executemany("UPDATE claims SET stands = ? WHERE id = ?", changes)


def set_exact_answers(
    db: sqlite3.Connection, texts: Collection[int] | None, answers: Mapping[int, tuple[int, bool]]
) -> None:
    """Each is a route, and whether it is a goal. The other `texts` have none."""
    where, values = ("1", ()) if texts is None else (f"text IN {LISTED}", (json.dumps(list(texts)),))
    db.execute(f"DELETE FROM taught WHERE {where}", values)
    db.executemany("INSERT INTO taught VALUES (?, ?, ?)", ((text, *answer) for text, answer in answers.items()))


def delete_claims(
    db: sqlite3.Connection,
    *,
    number: int | None = None,
    route: int | None = None,
    origin: str | None = None,
    text: int | None = None,
) -> set[int]:
    """Those that match all that is given. Returns their texts."""
    given = {"import": number, "route": route, "origin": origin, "text": text}
    wanted = {column: value for column, value in given.items() if value is not None}
    where = " AND ".join(f"{column} = :{column}" for column in wanted)
    return {text for (text,) in db.execute(f"DELETE FROM claims WHERE {where} RETURNING text", wanted).fetchall()}


def delete_candidates(db: sqlite3.Connection, route: int) -> set[int]:
    """Those that an agent's call gave here, not in a file. Returns their texts."""
    delete = "DELETE FROM claims WHERE route = ? AND origin = ? AND +import IS NULL RETURNING text"
    return {text for (text,) in db.execute(delete, (route, Origin.CALL)).fetchall()}


def count_candidates(db: sqlite3.Connection, route: int) -> int:
    query = "SELECT count(*) FROM examples WHERE route = ? AND origin = ?"
    return int(db.execute(query, (route, Origin.CALL)).fetchone()[0])


def is_spoken_for(db: sqlite3.Connection, shape: str, key: str, route: int) -> bool:
    """Whether a text or a near-duplicate has a label or a question, other than an agent's call of another route."""
    query = """
    SELECT 1 FROM texts t WHERE shape = :shape AND (
        EXISTS (SELECT 1 FROM taught WHERE text = t.id) OR EXISTS (SELECT 1 FROM questions WHERE text = t.id)
        OR EXISTS (SELECT 1 FROM examples WHERE text = t.id AND (origin != :call OR route = :route OR key != :key))
    )"""
    return db.execute(query, {"shape": shape, "key": key, "route": route, "call": Origin.CALL}).fetchone() is not None
