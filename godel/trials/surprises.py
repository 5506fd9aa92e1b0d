"""New labels that are too surprising to train on before the user has looked at them."""

from collections.abc import Sequence

import numpy as np

from godel.arrays import Array
from godel.runtime.route import NO_ROUTE
from godel.runtime.weigh import Weighed
from godel.store.tables.examples import Example

_EXAMPLES_OF_A_WELL_KNOWN_ROUTE = 5
_PLAUSIBLE_RANKS = 10


def surprising(new: Sequence[Example], weighed: Weighed, fitted_labels: Array) -> Array:
    """Marks those of a well-known route that is outside the router's top ten for their text."""
    routes, counts = np.unique(fitted_labels, return_counts=True)
    labels = np.array([example.route for example in new])
    is_well_known = np.isin(labels, routes[(counts >= _EXAMPLES_OF_A_WELL_KNOWN_ROUTE) & (routes > NO_ROUTE)])
    own = np.where(labels[:, None] == weighed.on_offer, weighed.scores, -np.inf).max(axis=1, keepdims=True)
    marks: Array = is_well_known & ((weighed.scores > own).sum(axis=1) >= _PLAUSIBLE_RANKS)
    return marks
