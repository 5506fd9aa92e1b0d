"""The terms on which users are answered."""

from collections import Counter
from dataclasses import replace

from godel.corpus.terms import terms_of
from godel.masking import MASK
from godel.runtime.terms import Terms
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.examples import taught_annotations, taught_answers
from godel.tools.secrets import secrets_of


def served_terms(store: Store, settings: Settings) -> Terms:
    """Taught texts get their answers, whatever secret is in them."""
    taught = {answer.key: answer.route for answer in taught_answers(store.db)}
    mask = secrets_of(store.home, settings).mask if any(MASK in key for key in taught) else str
    readings = [one for one in taught_annotations(store.db) if not one[2].asked]
    counts = Counter(key for key, *_ in readings)  # Where a file gave several, none is the answer.
    arguments = {key: (text, annotation) for key, text, annotation in readings if counts[key] == 1}
    return replace(terms_of(store.db, settings), taught=taught, mask=mask, taught_arguments=arguments)
