"""What must get no route, and what two routers make of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import cycle, islice

import numpy as np

from godel.arrays import Array
from godel.judges.evidence import Strangers
from godel.parts.background import UNRELATED
from godel.parts.workbench import Workbench
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE, Route
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.store.tables.examples import Example
from godel.trials.comparison import Comparison

_NON_REQUESTS = (
    "do not {}",
    "please don't {}",
    "never {}",
    "I don't want you to {}",
    "remember not to {}",
    "no need to {}",
)
_MOST_NON_REQUESTS = 150
# A new route has some neighbours among any texts. One that gathers more than this is a catch-all.
_EXCUSED_FOR_A_NEW_ROUTE = 2


_FEWEST_ROWS_THAT_CAN_BE_SCATTERED = 10
# Of the way from how alike unrelated texts are to being the same. The broadest real routes lie twice as far along.
_LIKENESS_OF_A_ROUTE = 0.05


def none_rows(comparisons: Iterable[Comparison]) -> Strangers:
    count = routed = refused = 0
    for rows in (one.take(one.label == NO_ROUTE) for one in comparisons):
        count += len(np.unique(rows.family))
        routed += rows.families((rows.before.route == NO_ROUTE) & (rows.after.route != NO_ROUTE))
        refused += rows.families((rows.before.route != NO_ROUTE) & (rows.after.route == NO_ROUTE))
    return Strangers(kind="none examples", count=count, newly_routed=routed, newly_refused=refused)


def written_strangers(
    bench: Workbench, terms: Terms, before: Model, after: Model, meant: Collection[int] = ()
) -> list[Strangers]:
    """Unrelated talk, and the router's own routes forbidden. What goes to a route that is `meant` does not count."""
    known = set(terms.current(before.council.routes).tolist())
    acting = [route for id, route in terms.routes.items() if id in known and not route.read_only]
    kinds = {
        "unrelated texts": UNRELATED,
        "non-requests": _non_requests(acting),
    }
    found = []
    for kind, texts in kinds.items():
        old, new = (_routes(bench, terms, model, texts) for model in (before, after))
        takers, taken = np.unique(new[(old == NO_ROUTE) & (new != NO_ROUTE)], return_counts=True)
        routed = sum(
            max(0, count - _EXCUSED_FOR_A_NEW_ROUTE * (route not in known))
            for route, count in zip(takers.tolist(), taken.tolist(), strict=True)
            if route not in meant
        )
        refused = int(((old != NO_ROUTE) & (new == NO_ROUTE)).sum())
        found.append(Strangers(kind=kind, count=len(texts), newly_routed=routed, newly_refused=refused))
    return found


def scattered_rows(bench: Workbench, before: Model, strays: Sequence[Example]) -> Strangers:
    """Unrelated talk under a route's name. `strays` got no route so far, and an import gives each of them one."""
    encoders, by_route, scattered = before.variant.encoders, defaultdict(list), []
    for example in {(one.route, one.family): one for one in strays}.values():
        by_route[example.route].append(example)
    for rows in by_route.values():
        if len(rows) >= _FEWEST_ROWS_THAT_CAN_BE_SCATTERED:
            by_chance = _likeness(bench.vectors(encoders, UNRELATED))
            if _likeness(bench.stored_vectors(encoders, rows)) < by_chance + _LIKENESS_OF_A_ROUTE * (1 - by_chance):
                scattered += rows
    return Strangers(
        kind="rows with nothing in common", count=len(scattered), newly_routed=len(scattered), newly_refused=0
    )


def _likeness(vectors: Array) -> float:
    """The mean cosine between two of them."""
    total, count = vectors.sum(axis=0), len(vectors)
    return float((total @ total - count) / (count * (count - 1)))


def _non_requests(routes: Sequence[Route]) -> list[str]:
    """Each route in another frame, for as many rounds as there is room."""
    names = [name for route in routes if (name := route.spoken_name())]
    rounds = (zip(islice(cycle(_NON_REQUESTS), at, None), names, strict=False) for at in range(len(_NON_REQUESTS)))
    return [frame.format(name) for one in rounds for frame, name in one][:_MOST_NON_REQUESTS]


def _routes(bench: Workbench, terms: Terms, model: Model, texts: Sequence[str]) -> Array:
    if not texts:
        return np.zeros(0, dtype=int)
    return weigh(model, terms, texts, bench.vectors(model.variant.encoders, texts)).answers.route
