"""The terms on which a workspace's router answers now."""

import sqlite3

from godel.runtime.terms import Terms
from godel.settings import Settings
from godel.store.tables.examples import taught_answers
from godel.store.tables.routes import routes_by_every_id


def terms_of(db: sqlite3.Connection, settings: Settings, *, exact: bool = False) -> Terms:
    """With `exact`, taught texts get their answers, as they do for users. Without, the router is on its own."""
    taught = {answer.key: answer.route for answer in taught_answers(db)} if exact else {}
    return Terms(routes_by_every_id(db), settings.abstention.target_precision, taught)
