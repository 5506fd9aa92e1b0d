"""Artefacts that nothing needs: those of a candidate that is no longer pending, and what a killed writer left."""

from contextlib import suppress

from godel.errors import BadInput
from godel.store.store import Store
from godel.store.tables.pending import pending_row


def delete_leftovers(store: Store) -> None:
    """The Adopter writes artefacts inside its transaction, so none is on its way while this one lasts."""
    # A damaged ledger or variant cannot say what it needs, so nothing is deleted then.
    with store.writing(), suppress(BadInput):
        if not any(store.ledger.breaks()):
            store.artefacts.keep_only(needed_artefacts(store))


def needed_artefacts(store: Store) -> set[str]:
    lines = store.ledger.lines()
    variants = {line.variant for line in lines if line.moves_head}
    variants.update([pending[1]] if (pending := pending_row(store.db)) else [])
    evidence = {line.evidence for line in lines if line.evidence}
    return evidence.union(*(store.artefacts.variant(variant).artefacts() for variant in variants))
