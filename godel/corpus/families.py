"""Families: texts that differ only in slot values, and the fold that each one lives in."""

import hashlib
import re
import sqlite3

from godel.corpus.texts import text_key

FOLDS = 5
TEST_SLICE = FOLDS
_FAMILIES_BEFORE_TEST = 30
_ONE_TEST_FAMILY_IN = 10

_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]{1,200}"|'[^']{1,200}'|`[^`]{1,200}`|\u201c[^\u201d]{1,200}\u201d)(?!\w)""")
_ADDRESS = re.compile(r"://|^www\.|\w@\w")
_PATH = re.compile(r"^[~.]{0,2}[/\\]\w|^[a-z]:[/\\]|\w[/\\]\w+[/\\]\w|\w\w\.[a-z]\w{1,3}\W?$")
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_SENTENCE_MARKS = ".,!?;:"


def masked(text: str) -> str:
    """The text with case, numbers, quoted strings, paths and addresses masked."""
    words = _QUOTED.sub("<quoted>", text_key(text)).split()
    return " ".join(filter(None, map(_masked_word, words)))


def _masked_word(word: str) -> str:
    if word.isalpha():
        return word
    if _ADDRESS.search(word):
        return "<address>"
    if _PATH.search(word):
        return "<path>"
    return _NUMBER.sub("<number>", word).strip(_SENTENCE_MARKS)


def family_key(text: str, route: int, name: str | None = None) -> str:
    # A name is local to its route: files often number their families from 1 in each.
    identity = f"named {route} {name}" if name else f"masked {masked(text)}"
    return hashlib.blake2b(identity.encode(), digest_size=12).hexdigest()


def find_family(db: sqlite3.Connection, key: str) -> tuple[int, int] | None:
    """Its id and fold."""
    found: tuple[int, int] | None = db.execute("SELECT id, fold FROM families WHERE key = ?", (key,)).fetchone()
    return found


def create_family(db: sqlite3.Connection, key: str, fold: int) -> int:
    insert = "INSERT INTO families (key, fold) VALUES (?, ?) RETURNING id"
    return int(db.execute(insert, (key, fold)).fetchone()[0])


def assign_families(db: sqlite3.Connection, route: int, keys: set[str], *, may_test: bool) -> None:
    """Give each new family of a route the fold in which that route has fewest, or the test slice."""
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
    for key in new:
        # Ties start at another fold for each route, or the first folds would be the largest.
        emptiest = min(range(FOLDS), key=lambda fold: (sizes[fold], (fold - route) % FOLDS))
        fold = TEST_SLICE if sizes[TEST_SLICE] < test_size else emptiest
        sizes[fold] += 1
        create_family(db, key, fold)
