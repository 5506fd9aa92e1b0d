"""Where an import goes against what the router in force knows."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from godel.judges.evidence import Clashes, Contradiction, Overlap
from godel.parts.decisions import Decisions
from godel.runtime.route import NO_ROUTE
from godel.runtime.terms import Answers, Terms
from godel.store.tables.examples import Example


class Brought(NamedTuple):
    """An import's new labels, and what the router in force makes of their texts."""

    examples: list[Example]
    answers: Answers

    def strays(self) -> list[Example]:
        """Those that it gives a route, and the router in force none."""
        return [e for e, route in zip(self.examples, self.answers.route, strict=True) if e.route and not route]


def clashes(brought: Brought, fitted: Decisions, after: Decisions, terms: Terms) -> Clashes:
    """A target precision has no part in it, or a strict one would leave no answer to contradict."""
    terms = terms.without_target()
    labels, before, now = fitted.labels(terms), fitted.answers(terms), after.answers(terms)
    is_sure = fitted.scored & (before.route == labels) & (before.ready | (labels == NO_ROUTE))
    sure = list(zip(*(column[is_sure].tolist() for column in (fitted.text, fitted.family, labels)), strict=True))
    relabelled = {example.text_id: example.route for example in brought.examples}
    new_routes = set(relabelled.values()) - {NO_ROUTE, *labels.tolist()}
    best, given = (dict(zip(after.text.tolist(), one.tolist(), strict=True)) for one in (now.best, now.route))
    contradictions = []
    for text, family, label in sure:
        # A *none* row always has a `best`, which takes nothing from it unless it is given.
        is_taken = given.get(text) in new_routes if label == NO_ROUTE else best.get(text, label) != label
        if text in relabelled or is_taken:
            route = relabelled[text] if text in relabelled else best[text]
            contradictions.append(
                Contradiction(text=text, family=family, was=label, now=route, relabelled=text in relabelled)
            )
    return Clashes(
        contradictions=contradictions,
        sure=Counter(label for _, label in {(family, label) for _, family, label in sure}),
        overlaps=_overlaps(brought, after, new_routes),
        new_routes=len(new_routes),
        brought=len(brought.examples),
        examples=len(labels),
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
