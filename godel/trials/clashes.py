"""Where an import goes against what the router in force knows."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from godel.arrays import Array
from godel.judges.evidence import Clashes, Contradiction, Overlap
from godel.parts.decisions import Decisions
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Answers
from godel.store.tables.examples import Example
from godel.trials.comparison import Comparison


class Brought(NamedTuple):
    """An import's new labels, and what the router in force makes of their texts."""

    examples: list[Example]
    answers: Answers


def clashes(brought: Brought, old: Comparison, after: Decisions, known: Array) -> Clashes:
    """`known` holds the labels that the router in force was fitted on."""
    sure = old.take((old.before.route == old.label) & (old.before.ready | (old.label == NO_ROUTE)))
    relabelled = {example.text_id: example.route for example in brought.examples}
    new_routes = set(relabelled.values()) - set(known.tolist()) - {NO_ROUTE}
    contradictions = []
    columns = sure.text, sure.family, sure.label, sure.after.best, sure.after.route
    for text, family, label, best, route in zip(*(column.tolist() for column in columns), strict=True):
        # A *none* row always has a `best`, which takes nothing from it unless it is given.
        is_taken = route in new_routes if label == NO_ROUTE else best != label
        if text in relabelled or is_taken:
            now = relabelled.get(text, best)
            contradictions.append(
                Contradiction(text=text, family=family, was=label, now=now, relabelled=text in relabelled)
            )
    return Clashes(
        contradictions=contradictions,
        sure=Counter(label for label, _ in set(zip(sure.label.tolist(), sure.family.tolist(), strict=True))),
        overlaps=_overlaps(brought, after, new_routes),
        new_routes=len(new_routes),
        brought=len(brought.examples),
    )


def _overlaps(brought: Brought, after: Decisions, new_routes: set[int]) -> list[Overlap]:
    labels, answers, overlaps = np.array([example.route for example in brought.examples]), brought.answers, []
    for route in set(labels.tolist()) - {NO_ROUTE}:
        own = labels == route
        # An old route had its chance, so only a confident answer speaks against its label.
        given = answers.route[
            own & (answers.ready | (route in new_routes)) & ~np.isin(answers.route, (NO_ROUTE, route))
        ]
        for other, count in Counter(given.tolist()).most_common(1):
            both = np.isin(after.label, (route, other))
            overlaps.append(
                Overlap(
                    route=route,
                    is_new=route in new_routes,
                    rows=int(own.sum()),
                    other=other,
                    given_other=count,
                    given_any=len(given),
                    both=int(both.sum()),
                    confused=int((after.best[both] == route + other - after.label[both]).sum()),
                )
            )
    return overlaps
