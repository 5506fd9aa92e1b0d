"""`godel verify`: check the chain and the artefacts, and re-derive every verdict from stored evidence."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator

from godel.axes import APP, AXES
from godel.errors import BadInput
from godel.judges import judge
from godel.judges.evidence import Evidence
from godel.message import Message, short
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.trials.budget import level_for, pending_level
from godel.trials.pending import find_pending


class Verification(Message):
    ok: bool
    lines: int
    verdicts: int
    problems: list[str]


def verify(store: Store) -> Verification:
    with store.reading():
        problems = list(_database_problems(store))
        # Past a break, a line may not even parse.
        lines = [] if problems else store.ledger.lines()
        head, pending = (store.ledger.head(), find_pending(store)) if lines else (None, None)
    problems += _history_problems(lines, head)
    checked: set[str] = set()
    for line in lines:
        try:
            problems += _verdict_problems(store, line)
        except BadInput as damage:
            problems.append(f"line {line.number}: {damage}")
        if line.moves_head:
            problems += _artefact_problems(store, line, line.variant, checked)
    if pending and (damaged := list(_artefact_problems(store, pending.line, pending.variant, checked))):
        latest = find_pending(store)  # A night may have dropped it meanwhile, and its files with it.
        problems += damaged if latest and latest.variant == pending.variant else []
    verdicts = sum(len(line.verdicts) for line in lines)
    return Verification(ok=not problems, lines=len(lines), verdicts=verdicts, problems=problems)


def _database_problems(store: Store) -> Iterator[str]:
    try:
        # `quick_check` would not compare the indexes, through which the rotation and the budget read the ledger.
        yield from (found for (found,) in store.db.execute("PRAGMA integrity_check") if found != "ok")
        yield from store.ledger.breaks()
    except sqlite3.DatabaseError as error:
        store.db.rollback()  # A commit would fail in the same way.
        yield f"the database is damaged ({error}); restore it from a backup"


def _artefact_problems(store: Store, line: LedgerLine, variant: str, checked: set[str]) -> Iterator[str]:
    """Each artefact is read, and named, once."""
    unread = [variant]
    while unread:
        if (digest := unread.pop()) in checked:
            continue
        checked.add(digest)
        try:
            store.artefacts.get(digest)
            unread += sorted(store.artefacts.variant(digest).artefacts()) if digest == variant else []
        except BadInput as damage:
            yield f"line {line.number}: {damage}"


def _history_problems(lines: list[LedgerLine], head: str | None) -> Iterator[str]:
    in_force = None
    trials: dict[int | None, Counter[str]] = defaultdict(Counter)
    for line in lines:
        if line.parent != in_force:
            yield f"line {line.number} was not judged against the variant in force"
        if axis := (AXES | {APP.name: APP}).get(line.axis):
            panel, kind = axis.panel, line.axis
            if line.settles:
                panel, level, kind = axis.pending_panel, lines[line.settles - 1].level, "settled"
            elif line.outcome == "pending" and axis is not APP:
                level, kind = pending_level(trials[line.body]["pending"]), "pending"
            else:
                level = level_for(axis, trials[line.body])
            dropped = line.settles and line.outcome == "refused" and line.evidence is None
            sat = tuple(verdict.judge for verdict in line.verdicts)
            if not dropped and (line.evidence is None or sat[: len(panel)] != panel):
                yield f"line {line.number} lacks a verdict of its panel, or their evidence"
            if line.level != level:
                yield f"line {line.number} was tested at a level that the error budget did not grant"
            trials[line.body][kind] += 1
        in_force = line.variant if line.moves_head else in_force
    if head != in_force:
        yield f"the head is {short(head or 'missing')}, but the ledger leaves {short(in_force or 'none')} in force"


def _verdict_problems(store: Store, line: LedgerLine) -> Iterator[str]:
    if line.evidence is None:
        return
    evidence = Evidence.unpack(store.artefacts.get(line.evidence))
    if evidence.level != line.level and line.outcome != "pending":
        yield f"line {line.number}: its evidence names another level"
    for verdict in line.verdicts:
        # A judge that did not finish can only have said no.
        if verdict.passed != (verdict.finished and judge(verdict.judge, evidence).passed):
            yield f"line {line.number}: the {verdict.judge} judge's verdict does not follow from the evidence"
    # An application that passed waits for approval.
    agreed = line.outcome != "refused" if line.axis == APP.name else line.outcome == "adopted"
    if agreed != all(verdict.passed for verdict in line.verdicts):
        yield f"line {line.number}: the outcome {line.outcome} does not follow from the verdicts"
