"""The terms on which a workspace's router answers now."""

import sqlite3

from godel.corpus.templates import templates_in_force
from godel.corpus.values import known_values
from godel.runtime.terms import Terms
from godel.settings import Settings
from godel.store.tables.routes import routes_by_every_id


def terms_of(db: sqlite3.Connection, settings: Settings) -> Terms:
    """Without taught answers, so that the router is on its own."""
    return Terms(
        routes_by_every_id(db),
        settings.abstention.target_precision,
        known=known_values(db),
        templates=templates_in_force(db),
    )
