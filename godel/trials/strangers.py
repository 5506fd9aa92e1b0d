"""What must get no route, and what two routers make of it."""

from collections.abc import Collection, Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from godel.arrays import Array
from godel.judges.evidence import Strangers
from godel.parts.workbench import Workbench
from godel.runtime.decide import weigh
from godel.runtime.model import Model
from godel.runtime.route import NO_ROUTE, Route
from godel.runtime.terms import Terms
from godel.trials.comparison import Comparison

_UNRELATED = Path(__file__).with_name("unrelated.txt")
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
        "unrelated texts": _UNRELATED.read_text(encoding="utf-8").splitlines()[1:],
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


def _non_requests(routes: Sequence[Route]) -> list[str]:
    """Each route in another frame, for as many rounds as there is room."""
    names = [name for route in routes if (name := route.spoken_name())]
    rounds = (zip(islice(cycle(_NON_REQUESTS), at, None), names, strict=False) for at in range(len(_NON_REQUESTS)))
    return [frame.format(name) for one in rounds for frame, name in one][:_MOST_NON_REQUESTS]


def _routes(bench: Workbench, terms: Terms, model: Model, texts: Sequence[str]) -> Array:
    if not texts:
        return np.zeros(0, dtype=int)
    return weigh(model, terms, texts, bench.vectors(model.variant.encoders, texts)).answers.route
