"""Work that need not be done twice: encoded texts, solved probes, and the finished folds of a stopped trial.

The file can be deleted at any time.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from godel.store.database import connect, rewrite, scrub, transaction
from godel.store.tables import LISTED

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS vectors (text INTEGER, encoder TEXT, vector BLOB, PRIMARY KEY (text, encoder));
CREATE TABLE IF NOT EXISTS probes (fold INTEGER, key TEXT, data BLOB);
CREATE TABLE IF NOT EXISTS checkpoints (key TEXT PRIMARY KEY, data BLOB);
"""
_MOST_CHECKPOINTS = 12
_MOST_PROBES_OF_A_FOLD = 8


class Cache:
    def __init__(self, path: Path) -> None:
        self._db = connect(path)
        self._db.executescript(_SCHEMA)
        self.begin_fit()

    def begin_fit(self) -> None:
        """Before its rows are read. If a text is erased after that, nothing that the fit saves is kept."""
        self._era = self._current_era()

    def drop_fits(self) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM probes")
            self._db.execute("DELETE FROM checkpoints")
            self._db.execute(f"PRAGMA user_version = {self._current_era() + 1}")

    def get(self, encoder: str, texts: Sequence[int]) -> dict[int, bytes]:
        query = f"SELECT text, vector FROM vectors WHERE encoder = ? AND text IN {LISTED}"
        return dict(self._db.execute(query, (encoder, json.dumps(list(texts)))))

    def put(self, encoder: str, vectors: Iterable[tuple[int, bytes]]) -> None:
        with transaction(self._db):
            rows = ((text, encoder, vector) for text, vector in vectors)
            self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def probes(self, fold: int | None) -> dict[str, bytes]:
        return dict(self._db.execute("SELECT key, data FROM probes WHERE fold IS ?", (fold,)))

    def save_probes(self, fold: int | None, probes: Mapping[str, bytes]) -> None:
        with transaction(self._db):
            if self._era != self._current_era():
                return
            self._db.executemany("INSERT INTO probes VALUES (?, ?, ?)", ((fold, *probe) for probe in probes.items()))
            older = "SELECT rowid FROM probes WHERE fold IS ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
            self._db.execute(f"DELETE FROM probes WHERE rowid IN ({older})", (fold, _MOST_PROBES_OF_A_FOLD))

    def checkpoint(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT data FROM checkpoints WHERE key = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None

    def save_checkpoint(self, key: str, data: bytes) -> None:
        with transaction(self._db):
            if self._era == self._current_era():
                self._db.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?)", (key, data))

    def drop_checkpoints(self, is_over: Callable[[str], bool]) -> None:
        """Those of trials that are over, and all but the newest. A key begins with its trial's."""
        keys = [key for (key,) in self._db.execute("SELECT key FROM checkpoints ORDER BY rowid DESC")]
        kept = [key for key in keys[:_MOST_CHECKPOINTS] if not is_over(key.rpartition(" ")[0])]
        self._db.execute(f"DELETE FROM checkpoints WHERE key NOT IN {LISTED}", (json.dumps(kept),))

    def keep_texts(self, texts: Collection[int]) -> None:
        """Erase the vectors of all other texts: a vector gives away much of its text.

        Negative ids stand for texts that come with godel.
        """
        self._drop_unlisted("text > 0 AND text", texts)

    def keep_encoders(self, encoders: Collection[str]) -> None:
        self._drop_unlisted("encoder", encoders)

    def scrub(self) -> None:
        scrub(self._db)

    def rewrite(self) -> None:
        rewrite(self._db)

    def close(self) -> None:
        self._db.close()

    def _current_era(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _drop_unlisted(self, column: str, kept: Collection[object]) -> None:
        self._db.execute(f"DELETE FROM vectors WHERE {column} NOT IN {LISTED}", (json.dumps(list(kept)),))
