"""Families: texts that differ only in values such as numbers, and the fold that each one lives in."""

import sqlite3
from collections import Counter

from godel.texts import fingerprint, shape_of, text_key

FOLDS = 5
TEST_SLICE = FOLDS
_FAMILIES_BEFORE_TEST = 30
_ONE_TEST_FAMILY_IN = 10
_TIMES_THE_USUAL_SIZE = 20


def family_key(db: sqlite3.Connection, text: str, route: int, name: str | None = None) -> str:
    """The key of the family that a text is in, or would join."""
    if same := _family_of(db, "key", text_key(text)):
        return same
    if name:
        return fingerprint(f"{route} {name}")  # Local to its route: files often number their families from 1 in each.
    return _family_of(db, "shape", shape := shape_of(text)) or shape


def family_of_twin(db: sqlite3.Connection, text: str) -> str | None:
    """The key of the family of an example that differs from this text only in values such as numbers, or not at all."""
    return _family_of(db, "shape", shape_of(text))


def _family_of(db: sqlite3.Connection, column: str, value: str) -> str | None:
    row = db.execute(
        "SELECT f.key FROM texts t JOIN claims e ON e.text = t.id JOIN families f ON f.id = e.family "
        f"WHERE t.{column} = ? ORDER BY e.id LIMIT 1",
        (value,),
    ).fetchone()
    return str(row[0]) if row else None


def find_family(db: sqlite3.Connection, key: str) -> tuple[int, int] | None:
    """Its id and fold."""
    found: tuple[int, int] | None = db.execute("SELECT id, fold FROM families WHERE key = ?", (key,)).fetchone()
    return found


def family_keys(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, key FROM families"))


def create_family(db: sqlite3.Connection, key: str, fold: int) -> int:
    insert = "INSERT INTO families (key, fold) VALUES (?, ?) RETURNING id"
    return int(db.execute(insert, (key, fold)).fetchone()[0])


def release_test_families(db: sqlite3.Connection) -> None:
    """Those that nothing is left in. With the last of them, the workspace has no test file of its own."""
    unused = "NOT EXISTS (SELECT 1 FROM claims WHERE family = families.id)"
    db.execute(f"DELETE FROM families WHERE fold = {TEST_SLICE} AND {unused}")
    in_slice = f"SELECT 1 FROM claims JOIN families f ON f.id = family WHERE fold = {TEST_SLICE} AND origin = 'file'"
    db.execute(f"UPDATE corpus SET own_test_file = EXISTS ({in_slice})")


def release_family_of(db: sqlite3.Connection, text: str) -> bool:
    """One that an undone import left empty. Its key would confirm a guess. Returns whether there was one."""
    delete = "DELETE FROM families WHERE key = ? AND NOT EXISTS (SELECT 1 FROM claims WHERE family = families.id)"
    return db.execute(delete, (shape_of(text),)).rowcount > 0


def assign_families(db: sqlite3.Connection, route: int, keys: Counter[str], *, may_test: bool) -> None:
    """Give each new family of a route the fold in which that route has fewest, or the test slice.

    `keys` counts their rows. One that dwarfs the others, as all bare numbers do, is too much to lose to the slice.
    """
    sizes = [0] * (FOLDS + 1)
    for fold, size in db.execute(
        "SELECT fold, count(*) FROM families WHERE id IN (SELECT family FROM examples WHERE route = ?) GROUP BY fold",
        (route,),
    ):
        sizes[fold] = size
    # Keys are hashes, so their order is a shuffle that does not depend on the order of the file.
    new = sorted(key for key in keys if find_family(db, key) is None)
    total = sum(sizes) + len(new)
    test_size = total // _ONE_TEST_FAMILY_IN if may_test and total >= _FAMILIES_BEFORE_TEST else 0
    largest = _TIMES_THE_USUAL_SIZE * sorted(keys.values())[len(keys) // 2] if test_size else 0
    for key in new:
        # Ties start at another fold for each route, or the first folds would be the largest.
        emptiest = min(range(FOLDS), key=lambda fold: (sizes[fold], (fold - route) % FOLDS))
        fold = TEST_SLICE if sizes[TEST_SLICE] < test_size and keys[key] <= largest else emptiest
        sizes[fold] += 1
        create_family(db, key, fold)


def family_for(db: sqlite3.Connection, text: str, route: int) -> int:
    key = family_key(db, text, route)
    assign_families(db, route, Counter([key]), may_test=False)
    found = find_family(db, key)
    assert found is not None
    return found[0]
