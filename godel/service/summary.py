"""A variant's out-of-fold figures, on the user's terms of today."""

from godel.runtime.route import terms_digest
from godel.settings import Settings
from godel.store import Store
from godel.store.lines import LedgerLine, Summary
from godel.store.tables.routes import routes_by_every_id


def summary_now(store: Store, settings: Settings, line: LedgerLine) -> Summary:
    """Of a line that moved the head. Its own figures serve unless a route or the target precision has changed."""
    terms = terms_digest(routes_by_every_id(store.db), settings.abstention.target_precision)
    if line.summary and line.summary.terms == terms:
        return line.summary
    from godel.corpus.terms import terms_of
    from godel.parts.decisions import Decisions

    decisions = Decisions.decode(store.artefacts.get(store.artefacts.variant(line.variant).decisions))
    return decisions.summary(terms_of(store.db, settings))
