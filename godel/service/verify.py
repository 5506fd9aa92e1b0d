"""`godel verify`: check the chain and the artefacts, and re-derive every verdict from stored evidence."""

import math
import sqlite3
from collections.abc import Iterator

from godel.errors import BadInput
from godel.judges import is_current, judge
from godel.judges.evidence import Evidence
from godel.message import Message, short
from godel.runtime.format_1 import BUDGET_AXES
from godel.store import Store
from godel.store.database import damage_in
from godel.store.lines import LedgerLine
from godel.store.retired import Retired
from godel.store.tables.erasure import erasures
from godel.trials.budget import Budget
from godel.trials.pending import find_pending


class Verification(Message):
    ok: bool
    lines: int
    verdicts: int
    """Those that were re-derived."""
    not_rederived: list[int]
    """Lines with a verdict of a judge that has changed since. Their hashes were checked."""
    problems: list[str]


def verify(store: Store) -> Verification:
    with store.reading():
        problems = list(_database_problems(store))
        # Past a break, a line may not even parse.
        lines = [] if problems else store.ledger.lines()
        head, pending = (store.ledger.head(), find_pending(store)) if lines else (None, None)
        erased = erasures(store.db) if lines else 0
    problems += _history_problems(lines, head)
    checked, retired = set[str](), Retired(lines)
    if head in retired.variants:
        problems.append(f"the head is {short(head or '')}, which is retired")
    for line in lines:
        try:
            problems += _verdict_problems(store, line)
        except BadInput as damage:
            problems.append(f"line {line.number}: {damage}")
        if line.moves_head:
            problems += _artefact_problems(store, line, line.variant, checked, retired)
    if pending and (damaged := list(_artefact_problems(store, pending.line, pending.variant, checked, Retired([])))):
        latest = find_pending(store)  # A night may have dropped it meanwhile, and its files with it.
        problems += damaged if latest and latest.variant == pending.variant else []
    if problems and lines and erasures(store.db) != erased:  # Files were erased while they were being checked.
        return verify(store)
    return Verification(
        ok=not problems,
        lines=len(lines),
        verdicts=sum(is_current(verdict) for line in lines for verdict in line.verdicts),
        not_rederived=[line.number for line in lines if not all(map(is_current, line.verdicts))],
        problems=problems,
    )


def _database_problems(store: Store) -> Iterator[str]:
    try:
        yield from damage_in(store.db)
        yield from store.ledger.breaks()
    except sqlite3.DatabaseError as error:
        store.db.rollback()  # A commit would fail in the same way.
        yield f"the database is damaged ({error}); restore it from a backup"


def _artefact_problems(
    store: Store, line: LedgerLine, variant: str, checked: set[str], retired: Retired
) -> Iterator[str]:
    """Each artefact is read, and named, once."""
    unread = [variant]
    while unread:
        if (digest := unread.pop()) in checked:
            continue
        checked.add(digest)
        try:
            store.artefacts.get(digest)
            unread += sorted(retired.kept_of(store.artefacts.variant(digest))) if digest == variant else []
        except BadInput as damage:
            yield f"line {line.number}: {damage}"


def _history_problems(lines: list[LedgerLine], head: str | None) -> Iterator[str]:
    in_force, budgets = None, dict[int | None, Budget]()
    for line in lines:
        if line.parent != in_force:
            yield f"line {line.number} was not judged against the variant in force"
        if line.verdicts or line.outcome == "adopted":
            sat = tuple(verdict.judge for verdict in line.verdicts)
            dropped = line.settles and line.outcome == "refused" and line.evidence is None
            if not dropped and (line.evidence is None or not sat or sat != (line.panel or sat)):
                yield f"line {line.number} lacks a verdict of its panel, or their evidence"
            budget = budgets.setdefault(line.body, Budget(line.budget_axes or BUDGET_AXES))
            if line.settles:
                level = lines[line.settles - 1].level
            elif line.outcome == "pending" and line.body:
                level = budget.spend_on_pending()
            else:
                level = budget.spend(line.axis, sat)
            if not math.isclose(line.level or 0, level or 0):
                yield f"line {line.number} was tested at a level that the error budget did not grant"
        in_force = line.variant if line.moves_head else in_force
    if head != in_force:
        yield f"the head is {short(head or 'missing')}, but the ledger leaves {short(in_force or 'none')} in force"


def _verdict_problems(store: Store, line: LedgerLine) -> Iterator[str]:
    if line.evidence is None:
        return
    evidence = Evidence.unpack(store.artefacts.get(line.evidence))
    if evidence.level != line.level and line.outcome != "pending":
        yield f"line {line.number}: its evidence names another level"
    if line.limits not in (None, evidence.limits):
        yield f"line {line.number}: its evidence names other limits"
    for verdict in filter(is_current, line.verdicts):
        # A judge that did not finish can only have said no.
        if verdict.passed != (verdict.finished and judge(verdict.judge, evidence).passed):
            yield f"line {line.number}: the {verdict.judge} judge's verdict does not follow from the evidence"
    # What is pending on no body of evidence has passed, and waits for approval.
    agreed = line.outcome == "adopted" or (line.outcome == "pending" and not line.body)
    if agreed != all(verdict.passed for verdict in line.verdicts):
        yield f"line {line.number}: the outcome {line.outcome} does not follow from the verdicts"
