"""Each application's own store. In a file apart, so that a slow command holds up no `teach`."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from godel.masking import Censor
from godel.store.database import connect, rewrite, transaction

_FILE = "applications.db"
_TABLE = "CREATE TABLE IF NOT EXISTS data (app TEXT, name TEXT, value TEXT, PRIMARY KEY (app, name))"


@contextmanager
def app_data(home: Path, application: str) -> Iterator[dict[str, str]]:
    """JSON by name. Commands take turns, and what the block changes is saved when it ends."""
    with closing(connect(home / _FILE)) as db, transaction(db):
        db.execute(_TABLE)
        before = dict(db.execute("SELECT name, value FROM data WHERE app = ?", (application,)))
        yield (after := dict(before))
        changed = [(application, name, value) for name, value in after.items() if before.get(name) != value]
        db.executemany("INSERT OR REPLACE INTO data VALUES (?, ?, ?)", changed)


def censor_app_data(home: Path, censor: Censor) -> int:
    """Returns how many values were changed."""
    if not (home / _FILE).exists():
        return 0
    with closing(connect(home / _FILE)) as db:
        with transaction(db):
            db.execute(_TABLE)
            changed = []
            for row, name, stored in db.execute("SELECT rowid, name, value FROM data").fetchall():
                if (masked := censor.mask_json(before := [name, json.loads(stored)])) != before:
                    changed.append((masked[0], json.dumps(masked[1]), row))
            db.executemany("UPDATE OR REPLACE data SET name = ?, value = ? WHERE rowid = ?", changed)
        rewrite(db)
    return len(changed)
