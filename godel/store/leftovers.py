"""What nothing needs: the files of retired variants and dropped candidates, and what a killed writer left."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress

from godel.errors import BadInput
from godel.store.database import rewrite
from godel.store.retired import Retired
from godel.store.scratch import delete_abandoned
from godel.store.store import Store
from godel.store.tables.erasure import erasures, note_swept
from godel.store.tables.pending import pending_row
from godel.store.tables.texts import text_ids


def delete_leftovers(store: Store) -> None:
    """It follows a change that stands whatever happens here, and the next call tries again."""
    with suppress(BadInput, OSError, sqlite3.OperationalError):
        _keep_only_what_is_needed(store)


def sweep(store: Store) -> None:
    """Rid every file of what was erased. The steps that need no room on the disk come first."""
    until, failures = erasures(store.db), list[Exception]()
    steps: list[Callable[[], None]] = [
        lambda: delete_abandoned(store.home),
        lambda: _keep_only_what_is_needed(store),
        lambda: store.cache.keep_texts(text_ids(store.db)),
        lambda: store.cache.drop_fits(),
        lambda: store.cache.rewrite(),
        lambda: rewrite(store.db),
    ]
    for step in steps:
        try:
            step()
        except (BadInput, OSError, sqlite3.Error) as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
    with suppress(sqlite3.OperationalError):  # Then the next night only sweeps again.
        note_swept(store.db, until)


def _keep_only_what_is_needed(store: Store) -> None:
    """The Adopter writes artefacts inside its transaction, so none is on its way while this one lasts."""
    with store.writing():
        for problem in store.ledger.breaks():  # A damaged ledger or variant cannot say what it needs.
            raise BadInput(f"the ledger is damaged ({problem}); restore it from a backup")
        store.artefacts.keep_only(needed_artefacts(store))


def needed_artefacts(store: Store) -> set[str]:
    lines = store.ledger.lines()
    variants = {line.variant for line in lines if line.moves_head}
    pending = store.artefacts.variant(row[1]).artefacts() if (row := pending_row(store.db)) else set()
    evidence, retired = {line.evidence for line in lines if line.evidence}, Retired(lines)
    return evidence.union(pending, *(retired.kept_of(store.artefacts.variant(variant)) for variant in variants))
