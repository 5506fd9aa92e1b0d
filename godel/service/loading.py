"""Loading the router in force while other programs change it."""

from godel.errors import BadInput
from godel.runtime.model import Model
from godel.store import Store


def load_in_force(store: Store, reuse: Model | None = None) -> Model:
    """`forget` may replace it, and erase its files, while they are being read."""
    while True:
        variant = store.in_force()
        try:
            return Model(variant, store.artefacts.get, reuse=reuse)
        except BadInput:
            if store.ledger.head() == variant.digest:
                raise
