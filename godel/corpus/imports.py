"""What becomes of an import after it came: it is learned, left out, accepted or undone."""

import sqlite3
from collections.abc import Collection, Mapping

from godel.corpus.standing import Changes, Reckoning, derive_examples, derive_routes
from godel.errors import BadInput
from godel.runtime.route import NO_ROUTE
from godel.store.tables import claims
from godel.store.tables.examples import Example, training_counts, training_examples
from godel.store.tables.families import release_test_families
from godel.store.tables.imports import Import, State, all_imports, existing_import, update_import
from godel.store.tables.routes import declarations, definitions, delete_declarations
from godel.store.tables.state import corpus_state, make_due, next_revision, note_edit, note_redefinition
from godel.store.tables.texts import erase_unless_labelled
from godel.store.tables.value_lists import delete_lists


def waiting_imports(db: sqlite3.Connection) -> list[Import]:
    return [one for one in all_imports(db) if one.state == State.WAITING]


def examples_with(
    db: sqlite3.Connection, waiting: Collection[int], without: Collection[tuple[int, int]] = ()
) -> list[Example]:
    """What is trained on if, of the waiting imports, only these count, and no text has a label of `without`."""
    if not without and set(waiting) == {one.number for one in waiting_imports(db)}:
        return training_examples(db)
    counted = (claim for claim in claims.claims_on(db, None) if (claim.text, claim.route) not in without)
    standings = Reckoning(db, waiting).standings(counted)
    return training_examples(db, (claim.id for _, standing in standings for claim in standing.examples))


def derive_for(db: sqlite3.Connection, imports: Collection[Import]) -> Changes:
    """The corpus, after these came or changed their state."""
    definers = {one.number for one in definitions(db)}
    reaches_further = any(one.sync or one.number in definers for one in imports)
    texts = set[int]().union(*(claims.texts_of_import(db, one.number) for one in imports))
    changes = derive_examples(db, None if reaches_further else texts)
    derive_routes(db)
    note_edit(db, needs_refit=False)
    return changes


def has_examples(db: sqlite3.Connection) -> bool:
    """Whether there is a route to fit."""
    return bool(training_counts(db).keys() - {NO_ROUTE})


def are_waiting(db: sqlite3.Connection, since: Mapping[int, int]) -> bool:
    """Whether each has waited since the revision given, with no word from the user."""
    return since.items() <= {one.number: one.revision for one in waiting_imports(db)}.items()


def settle(db: sqlite3.Connection, numbers: Collection[int], state: State, line: int, revision: int) -> None:
    """After a refit, on that revision of the corpus, was judged. For the Adopter alone."""
    judged = [existing_import(db, number)._replace(state=state, line=line) for number in numbers]
    for one in judged:
        update_import(db, one)
    if state == State.LEARNED:
        make_due(db, revision)  # A router from before it, if one is restored, lacks these.
        derive_routes(db)
        note_edit(db, needs_refit=False)
    elif state != State.WAITING:
        derive_for(db, judged)


def wait_again(db: sqlite3.Connection, one: Import) -> None:
    update_import(db, one._replace(state=State.WAITING, revision=next_revision(db)))
    derive_for(db, [one])


def accept(db: sqlite3.Connection, number: int) -> Import:
    """Its labels take the place of those that it contradicts, and those are no evidence against it."""
    one = _not_undone(db, number)._replace(accepted=True)
    if one.state != State.LEARNED:
        wait_again(db, one)
    else:
        update_import(db, one)
        if derive_for(db, [one]).went:
            note_edit(db, needs_refit=True)
    return existing_import(db, number)


def undo(db: sqlite3.Connection, number: int) -> Changes:
    """As if it had never come. Its families stay, so that to add it again renews no error budget."""
    one, declared = _not_undone(db, number), any(d.schema for d in declarations(db) if d.number == number)
    update_import(db, one._replace(state=State.UNDONE))
    changes = derive_for(db, [one])
    erase_unless_labelled(db, claims.delete_claims(db, number=number), keep_traffic=True)
    delete_declarations(db, number)
    declared |= delete_lists(db, number)
    derive_routes(db)
    if corpus_state(db).own_test_file:
        release_test_families(db)
    if not has_examples(db):
        raise BadInput(f"without import {number} no route would have an example; add another file first")
    note_edit(db, needs_refit=one.state == State.LEARNED)
    if one.state == State.LEARNED and (declared or changes.reread or changes.unread):
        note_redefinition(db)
    return changes


def _not_undone(db: sqlite3.Connection, number: int) -> Import:
    if (one := existing_import(db, number)).state == State.UNDONE:
        raise BadInput(f"import {number} was undone; to have it back, `godel add` its file again")
    return one
