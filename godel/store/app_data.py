"""Each application's own store. In a file apart, so that a slow command holds up no `teach`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from godel.store.database import connect, transaction

_FILE = "applications.db"


@contextmanager
def app_data(home: Path, application: str) -> Iterator[dict[str, str]]:
    """JSON by name. Commands take turns, and what the block changes is saved when it ends."""
    with closing(connect(home / _FILE)) as db, transaction(db):
        db.execute("CREATE TABLE IF NOT EXISTS data (app TEXT, name TEXT, value TEXT, PRIMARY KEY (app, name))")
        before = dict(db.execute("SELECT name, value FROM data WHERE app = ?", (application,)))
        yield (after := dict(before))
        changed = [(application, name, value) for name, value in after.items() if before.get(name) != value]
        db.executemany("INSERT OR REPLACE INTO data VALUES (?, ?, ?)", changed)
