"""The append-only, hash-chained record of trials, and the head that names the variant in force."""

import sqlite3
from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from godel.errors import BadInput
from godel.message import digest_of
from godel.store.lines import LedgerLine

_MAKES_A_VARIANT = "outcome IN ('adopted', 'removed')"


def _link(previous: str, line: bytes) -> str:
    return digest_of(previous.encode() + line)


def _missing(first: int, last: int) -> str:
    return f"line {first} is missing" if first == last else f"lines {first} to {last} are missing"


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def head(self) -> str | None:
        variant: str | None = self._db.execute("SELECT variant FROM head").fetchone()[0]
        return variant

    def length(self) -> int:
        return int(self._db.execute("SELECT lines FROM head").fetchone()[0])

    def append(self, line: LedgerLine) -> LedgerLine:
        """For the Adopter alone, inside its transaction."""
        head, lines, tip = self._db.execute("SELECT variant, lines, tip FROM head").fetchone()
        line = line.but(number=lines + 1)
        encoded = line.encoded()
        text, tip = encoded.decode(), _link(tip, encoded)
        self._db.execute("INSERT INTO ledger (number, line, hash) VALUES (?, ?, ?)", (line.number, text, tip))
        head = line.variant if line.moves_head else head
        self._db.execute("UPDATE head SET variant = ?, lines = ?, tip = ?", (head, line.number, tip))
        return line

    def redact(self, lines: Iterable[LedgerLine]) -> None:
        """The one edit of the ledger: these take the place of their numbers' lines, and the chain is linked anew."""
        for problem in self.breaks():  # A new chain would hide it.
            raise BadInput(f"the ledger is damaged ({problem}); restore it from a backup")
        db, tip = self._db, ""
        changed = {line.number: line.but(redacted=True).encoded().decode() for line in lines}
        (guard,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'ledger_is_never_edited'").fetchone()
        db.execute("DROP TRIGGER ledger_is_never_edited")
        for number, text in db.execute("SELECT number, line FROM ledger ORDER BY number").fetchall():
            tip = _link(tip, (text := changed.get(number, text)).encode())
            db.execute("UPDATE ledger SET line = ?1, hash = ?2 WHERE number = ?3 AND hash != ?2", (text, tip, number))
        db.execute(guard)
        db.execute("UPDATE head SET tip = ?", (tip,))

    def lines(self, last: int | None = None) -> list[LedgerLine]:
        return self._select("ORDER BY number DESC LIMIT ?", -1 if last is None else last)[::-1]

    def line(self, number: int) -> LedgerLine:
        count = self.length()
        found = self._select("WHERE number = ?", number) if 1 <= number <= count else []
        if not found:
            raise BadInput(f"the ledger has no line {number}; `godel ledger` lists lines 1 to {count}")
        return found[0]

    def find(self, key: str) -> LedgerLine | None:
        return next(iter(self._select("WHERE key = ?", key)), None)

    def adoption_of(self, variant: str) -> LedgerLine:
        where = f"WHERE {_MAKES_A_VARIANT} AND json_extract(line, '$.variant') = ?"
        return self._select(f"{where} ORDER BY number DESC LIMIT 1", variant)[0]

    def last_trial(self, axis: str) -> LedgerLine | None:
        last = "SELECT max(number) FROM ledger WHERE outcome IN ('adopted', 'refused') AND axis = ? AND settles IS NULL"
        return next(iter(self._select(f"WHERE number = ({last})", axis)), None)

    def lineage(self, variant: str | None) -> list[LedgerLine]:
        """The lines that made a variant and its ancestors, newest first."""
        adoptions = {line.variant: line for line in self._select(f"WHERE {_MAKES_A_VARIANT} ORDER BY number")}
        lineage = []
        while variant is not None:
            lineage.append(adoptions[variant])
            variant = lineage[-1].parent
        return lineage

    def removals(self) -> list[LedgerLine]:
        """Those that no rollback has taken back."""
        if not self.with_outcome("removed"):
            return []
        return [line for line in self.lineage(self.head()) if line.outcome == "removed"]

    def with_outcome(self, outcome: str) -> list[LedgerLine]:
        return self._select("WHERE outcome = ? ORDER BY number", outcome)

    def trials_by_axis(self, body: int | None = None) -> dict[str, int]:
        """Finished trials, on one body of evidence or on all."""
        finished = "outcome IN ('adopted', 'refused') AND settles IS NULL"
        query = f"SELECT axis, count(*) FROM ledger WHERE {finished} {{}} GROUP BY axis"
        if body is None:
            return dict(self._db.execute(query.format("")))
        return dict(self._db.execute(query.format("AND body = ?"), (body,)))

    def levels_granted(self, body: int) -> float:
        # A line that settles a pending trial repeats that trial's level.
        query = "SELECT total(json_extract(line, '$.level')) FROM ledger WHERE body = ? AND settles IS NULL"
        return float(self._db.execute(query, (body,)).fetchone()[0])

    def head_moves(self) -> Iterator[LedgerLine]:
        """Newest first, and read only as far as they are needed."""
        query = f"SELECT number FROM ledger WHERE {_MAKES_A_VARIANT} OR outcome = 'rolled_back' ORDER BY number DESC"
        return (self.line(number) for (number,) in self._db.execute(query).fetchall())

    def breaks(self) -> Iterator[str]:
        """Each place where the chain, or the head, is not as it was written."""
        expected, previous = 1, ""
        # As bytes, because a damaged line need not be UTF-8.
        rows = self._db.execute("SELECT number, CAST(line AS BLOB), hash FROM ledger ORDER BY number")
        for number, line, stored in rows:
            if number > expected:
                yield _missing(expected, number - 1)
            elif _link(previous, line) != stored:
                yield f"line {number} was edited"
            expected, previous = number + 1, stored
        lines, tip = self._db.execute("SELECT lines, tip FROM head").fetchone()
        if lines >= expected:
            yield _missing(expected, lines)
        elif tip != previous:
            yield f"line {expected - 1} is not the last line that was written"

    def _select(self, clause: str, *values: object) -> list[LedgerLine]:
        rows = self._db.execute(f"SELECT line FROM ledger {clause}", values)
        try:
            return [LedgerLine.model_validate_json(line) for (line,) in rows]
        except ValidationError as error:
            raise BadInput("a ledger line cannot be read; `godel verify` names it") from error
