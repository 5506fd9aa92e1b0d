"""New labels that are too surprising to train on before the user has looked at them."""

from collections.abc import Sequence

import numpy as np

from godel.parts.decisions import Decisions
from godel.parts.workbench import Workbench
from godel.runtime.decide import weigh
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Terms
from godel.store.tables.examples import Example, Origin, taught_answers
from godel.store.tables.questions import reviewed_examples

_EXAMPLES_OF_A_WELL_KNOWN_ROUTE = 5
_PLAUSIBLE_RANKS = 10


def surprising(
    bench: Workbench, terms: Terms, model: Model, fitted: Decisions, examples: Sequence[Example]
) -> set[int]:
    """New examples of a well-known route that is outside the router's top ten for their text."""
    routes, counts = np.unique(fitted.label, return_counts=True)
    well_known = set(routes[counts >= _EXAMPLES_OF_A_WELL_KNOWN_ROUTE].tolist()) - {NO_ROUTE}
    known = set(fitted.example.tolist())
    vouched = {(taught.text_id, taught.route) for taught in taught_answers(bench.store.db)}
    known |= reviewed_examples(bench.store.db) | {e.id for e in examples if e.origin == Origin.DEFINITION}
    new = [e for e in examples if e.id not in known and e.route in well_known and (e.text_id, e.route) not in vouched]
    if not new:
        return set()
    texts = [example.text for example in new]
    scores = weigh(model, terms, texts, bench.stored_vectors(model.variant.encoders, new)).scores
    own = scores[np.array([example.route for example in new])[:, None] == model.council.routes]
    ahead = (scores > own[:, None]).sum(axis=1)
    return {example.id for example, count in zip(new, ahead, strict=True) if count >= _PLAUSIBLE_RANKS}
