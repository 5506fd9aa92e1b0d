"""`godel forget`, and the steps that follow any erasure. What a command cannot finish, the next night does."""

import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from godel.corpus import forgetting
from godel.errors import BadInput
from godel.masking import DETECTED, Censor
from godel.sandbox.program import Program
from godel.settings import load_settings
from godel.store import Store
from godel.store.app_data import censor_app_data
from godel.store.backup import own_files
from godel.store.leftovers import sweep
from godel.store.lines import LedgerLine
from godel.store.quotes import censor_logs, holds_secret, mask_rows
from godel.store.retired import adapters_of, programs_of
from godel.store.tables.erasure import is_swept, tainted
from godel.texts import check_text
from godel.tools.secrets import secrets_of
from godel.trials.adopter import Adopter
from godel.trials.pending import find_pending
from godel.trials.redaction import redact_ledger
from godel.trials.replacement import stand_in_turn
from godel.trials.taint import Taint

if TYPE_CHECKING:
    from godel.parts.runner import Progress

_TEXTS_NAMED = 5
_LARGEST_FILE_READ = 50 * 2**20


@dataclass
class Erased:
    lines: list[LedgerLine] = field(default_factory=list)
    changed: Counter[str] = field(default_factory=Counter)
    """By kind, the other things that quoted it."""
    programs: list[str] = field(default_factory=list)
    """Those in force that held it, and go."""
    left: list[str] = field(default_factory=list)
    """What still holds something of it, and what will reach that."""
    failed: bool = False
    """Whether something is left because a step went wrong."""


def forget(store: Store, text: str, progress: "Progress | None" = None) -> Erased:
    """If it raises, nothing has changed. To call it again for the same text finishes what was left."""
    check_text(text)
    secrets, erased = DETECTED, Erased()
    with suppress(BadInput):  # A slip in the settings must not keep a text.
        secrets = secrets_of(store.home)
    with store.writing():
        found = forgetting.forget(store.db, text, secrets, _vocabulary(store))
        quotes, taint = found.quotes, Taint(store)

        def holds(program: Program) -> bool:
            return quotes.are_in_program(program) or (bool(program.episodes) and found.episodes >= {*program.episodes})

        erased.changed = found.changed + Counter({"ledger line": redact_ledger(store, quotes.mask)})
        is_known = found.was_held or erased.changed or taint.quoting(quotes, holds)
        if not (is_known or (found.own_words and taint.has_counted(text)) or _censor_files(store, quotes, erased)):
            like = f", but {found.quoting[0][:200]!r} contains it" if found.quoting else ""
            raise BadInput(f"the workspace holds no such text{like}; give it as it was stored, case and spacing aside")
        Adopter(store).disown(taint.of(quotes, holds, in_arguments=found.was_in_arguments))
    _censor_files(store, quotes, erased)
    finish(store, erased, progress)
    erased.left += _not_ours_to_change(store, found)
    return erased


def disown_what_lost_rows(store: Store) -> None:
    """Inside a transaction that erased examples."""
    Adopter(store).disown(Taint(store).of(DETECTED, lambda _: False))


def finish(store: Store, erased: Erased, progress: "Progress | None" = None) -> Erased:
    """Replace the router in force, retire the others, and rid the files of both. No step waits on another's success."""
    first = store.ledger.length()
    with _step(erased, "the router in force, or a pending candidate, was fitted on it, and the next night replaces it"):
        _replace_the_router(store, erased, progress)
    with _step(erased, "earlier variants hold what was fitted on it, and the next night retires them"):
        Adopter(store).retire()
    with _step(erased, "traces may stay in the workspace's files, and the next night erases them"):
        sweep(store)
    with suppress(BadInput):
        if tainted(store.db) & adapters_of(store.in_force()):
            erased.left.append("the deep adapters in force learned from it, and the next night trains them again")
    erased.lines = store.ledger.lines()[first:]
    return erased


def mask_what_is_stored(store: Store) -> None:
    """As a night begins: for a format-1 workspace, and for a value that a server was given only later."""
    secrets = secrets_of(store.home)

    def holds(program: Program) -> bool:
        return holds_secret(program, secrets)

    with store.writing():
        in_arguments = mask_rows(store.db, secrets)
        taint = Taint(store)
        if not is_swept(store.db) or taint.quoting(secrets, holds) - tainted(store.db):
            with suppress(BadInput):  # A damaged ledger is for `verify` to name.
                redact_ledger(store, secrets.mask)
            Adopter(store).disown(taint.of(secrets, holds, in_arguments=in_arguments))


def tidy_up(store: Store) -> None:
    """A night's share of `finish`. It is the night's crew that replaces the router."""
    erased = Erased()
    with _step(erased, "what was erased may stay on disk until the next night"):
        if tainted(store.db):
            Adopter(store).retire()
        if not is_swept(store.db):
            sweep(store)
    for left in erased.left:
        logging.getLogger("godel").warning(left)


def _replace_the_router(store: Store, erased: Erased, progress: "Progress | None") -> None:
    from godel.night.day_crew import DayCrew

    while tainted(store.db):
        settings, head = load_settings(store.home), store.in_force()
        going = (Program.decode(store.artefacts.get(one)) for one in programs_of(head) & tainted(store.db))
        erased.programs = sorted({*erased.programs, *(f"{program.kind} {program.name}" for program in going)})
        turn, pending = stand_in_turn(store, settings, head, by_day=True), find_pending(store)
        if not turn and pending and pending.variant in tainted(store.db):
            turn = pending.refit(head.digest)
        if not turn:
            return
        line = DayCrew(store, settings, progress).take(turn)
        if line and not line.moves_head:
            raise BadInput(f"the structure judge refuses its stand-in: {line.verdicts[0].reason}")


def _censor_files(store: Store, quotes: Censor, erased: Erased) -> bool:
    """Only the text can find these, so no night can."""
    with _step(erased, "a night's log or an application's store may quote it, until you run this again"):
        erased.changed += Counter(log=censor_logs(store.home, quotes))
        erased.changed += Counter({"stored value": censor_app_data(store.home, quotes)})
    return bool(erased.changed)


def _not_ours_to_change(store: Store, found: forgetting.Forgotten) -> Iterator[str]:
    for other in found.quoting[:_TEXTS_NAMED]:
        yield f"another text contains it, and stays unless you forget that too: {other[:200]}"
    if more := found.quoting[_TEXTS_NAMED:]:
        yield f"{len(more):,} more texts contain it"
    for name in found.names:
        yield f"{name} is or was a route's name, which stays until the route is removed"
    for path in own_files(store.home):
        with suppress(OSError):
            if path.stat().st_size <= _LARGEST_FILE_READ and found.quotes.are_in(path.read_text("utf-8", "replace")):
                yield f"{path} is your own file, and holds it or one of its words"


def _vocabulary(store: Store) -> Callable[[str], bool]:
    """A word that the encoder knows whole is in its tokenizer's file whatever is forgotten, and gives nothing away."""
    from godel.runtime.vocabulary import is_whole
    from godel.runtime.windows import load_tokenizer

    try:
        tokenizer = load_tokenizer(store.artefacts.get(store.in_force().encoders[0].tokenizer))
    except BadInput:
        return lambda _: False
    return lambda word: not word.isdigit() and is_whole(tokenizer, word)


@contextmanager
def _step(erased: Erased, otherwise: str) -> Iterator[None]:
    try:
        yield
    except (BadInput, OSError, sqlite3.Error) as error:
        erased.left.append(f"{otherwise} ({error})")
        erased.failed = True
