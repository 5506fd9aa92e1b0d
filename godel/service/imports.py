"""`godel imports`, `godel accept` and `godel undo`."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from godel.corpus import imports
from godel.errors import BadInput
from godel.judges.consistent import Cause, causes
from godel.judges.evidence import Evidence
from godel.message import Message
from godel.runtime.route import NO_ROUTE
from godel.store import Store
from godel.store.tables.imports import Import, State, all_imports, existing_import
from godel.store.tables.routes import routes_by_every_id
from godel.store.tables.state import NONE_LABEL
from godel.store.tables.texts import text_of

_CONTRADICTIONS_SHOWN, _CAUSES_SHOWN = 8, 5


class Contradicted(Message):
    text: str
    was: str
    now: str


class ImportInfo(Message):
    number: int
    file: str
    time: str | None
    """Unknown for what came before format 2."""
    rows: int
    sync: bool
    state: State
    accepted: bool
    line: int | None
    """Of the ledger, that last judged it."""
    followed_by: int | None
    """A later import of the same file."""
    causes: tuple[str, ...] = ()
    """Why it is left out, the likeliest first."""
    contradictions: tuple[Contradicted, ...] = ()
    """A sample."""
    commands: tuple[str, ...] = ()
    """What would settle it."""


class Undone(Message):
    number: int
    removed: int
    restored: int
    reread: int
    """Examples that stay, with their arguments as they were before."""


def list_imports(store: Store) -> list[ImportInfo]:
    with store.reading():
        found = all_imports(store.db)
        return [_info(store, one, found) for one in found]


def describe_import(store: Store, number: int) -> ImportInfo:
    with store.reading():
        return _info(store, existing_import(store.db, number), all_imports(store.db))


def left_out_imports(store: Store) -> list[ImportInfo]:
    """Those that wait for the user's word."""
    found = all_imports(store.db)
    return [info for one in found if one.is_left_out and not (info := _info(store, one, found)).followed_by]


def accept(store: Store, number: int) -> ImportInfo:
    with store.writing():
        imports.accept(store.db, number)
        return describe_import(store, number)


def undo(store: Store, number: int) -> Undone:
    with store.writing():
        changes = imports.undo(store.db, number)
    store.erase_traces(thoroughly=True)
    reread = {(claim.text, claim.route) for claim in changes.reread + changes.unread}
    return Undone(number=number, removed=len(changes.went), restored=len(changes.came), reread=len(reread))


def _info(store: Store, one: Import, others: list[Import]) -> ImportInfo:
    later = (other for other in others[one.number :] if other.source == one.source and other.state != State.UNDONE)
    info = ImportInfo(
        **{name: value for name, value in one._asdict().items() if name in ImportInfo.model_fields},
        file=one.source,
        followed_by=next((other.number for other in later), None),
    )
    if one.is_left_out and one.line:
        with suppress(BadInput):  # Damaged evidence is for `verify` to name.
            return _explained(store, info, one.line)
    return info


def _explained(store: Store, info: ImportInfo, number: int) -> ImportInfo:
    line, commands = store.ledger.line(number), (f"godel accept {info.number}", f"godel undo {info.number}")
    clashes = Evidence.unpack(store.artefacts.get(line.evidence)).clashes if line.evidence else None
    if info.state == State.REFUSED or clashes is None:
        refusals = (f"{verdict.judge}: {verdict.reason}" for verdict in line.verdicts if not verdict.passed)
        return info.but(causes=tuple(refusals), commands=commands)
    names = {id: route.name for id, route in routes_by_every_id(store.db).items()} | {NO_ROUTE: NONE_LABEL}
    found = [cause for cause in causes(clashes) if {cause.route or 0, cause.other or 0} <= set(names)]
    merges = [
        shlex.join(["godel", "routes", "merge", names[cause.route or 0], names[cause.other or 0]])
        for cause in found
        if cause.kind == "renames"
    ]

    def sample() -> Iterator[Contradicted]:
        blamed = {cause.other for cause in found}
        for one in sorted(clashes.contradictions, key=lambda one: (not one.relabelled, one.was not in blamed)):
            if {one.was, one.now} <= set(names) and (text := text_of(store.db, one.text)):
                yield Contradicted(text=text, was=names[one.was], now=names[one.now])

    return info.but(
        causes=tuple(_in_words(cause, names) for cause in found[:_CAUSES_SHOWN]),
        contradictions=tuple(islice(sample(), _CONTRADICTIONS_SHOWN)),
        commands=(*merges, *commands),
    )


def _in_words(cause: Cause, names: dict[int, str]) -> str:
    route, other, share = names[cause.route or 0], names[cause.other or 0], f"{cause.found:,} of {cause.of:,}"
    match cause.kind:
        case "relabels":
            likely = (
                "its label column may be shifted or shuffled" if 2 * cause.found > cause.of else "that may be a slip"
            )
            return f"it relabels {share} examples that the router gets confidently right; {likely}"
        case "renames":
            return f"{route} looks like a new name for {other}, which the router gives to {share} of its rows"
        case "takes over":
            return f"{other} would lose {share} examples that the router gets confidently right, mostly to {route}"
        case "mislabels":
            return f"{share} rows that it labels {route} are confidently another route's, mostly {other}"
        case "removes":
            return f"it removes {share} examples; the file may be cut short"
