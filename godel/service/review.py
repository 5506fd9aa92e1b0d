"""`godel review`: the questions whose answers are worth most."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from godel.arrays import Array
from godel.corpus.terms import terms_of
from godel.cpus import available_cpus
from godel.message import Message
from godel.parts.decisions import Decisions
from godel.parts.runner import ThreadRunner
from godel.parts.workbench import StoredText, Workbench
from godel.runtime.model import Model
from godel.runtime.weigh import Weighed, weigh
from godel.service.audit import audit_questions
from godel.service.clusters import find_clusters
from godel.service.guesses import Guess, guesses, routes_with_arguments
from godel.service.offers import offered
from godel.service.terms import served_terms
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables import questions
from godel.store.tables.examples import Example, Origin, taught_answers, training_examples
from godel.store.tables.questions import Kind, Sides
from godel.store.tables.state import NONE_LABEL
from godel.store.tables.texts import find_text
from godel.store.tables.traffic import unlabelled
from godel.texts import fingerprint
from godel.trials.pending import find_pending

_CHOICES = 5
_AUDIT_SHARE = _DOUBTFUL_SHARE = 0.25
_EXAMPLES_OF_A_CLUSTER = 5


Row = TypeVar("Row", bound=StoredText)


class Question(Message):
    text: str
    kind: Kind
    choices: tuple[str, ...]
    """Likely routes, in alphabetical order, so as not to show which router said what."""
    label: str | None = None
    """The label in doubt."""
    found: dict[str, Guess] = {}
    """For each choice that takes arguments, those that the router finds for it."""


class PossibleRoute(Message):
    requests: int
    examples: tuple[str, ...]


def skip(store: Store, text: str) -> None:
    questions.skip(store.db, find_text(store.db, text) or 0)


class Review:
    def __init__(self, store: Store) -> None:
        self._store, self._bench = store, Workbench(store, ThreadRunner(available_cpus()))
        with store.reading():
            self._model = Model(store.in_force(), store.artefacts.get)
            settings = load_settings(store.home)
            self._terms, self._pending = terms_of(store.db, settings), find_pending(store)
            self._served = offered(store, settings.tools, served_terms(store, settings)).terms
            self._routes = self._terms.routes
            self._drawn = questions.drawn_for(store.db, self._pending.line.number) if self._pending else {}
            self._finished = questions.finished_with(store.db)
            self._requests = [request for request in unlabelled(store.db) if request.text_id not in self._finished]
        if self._requests:
            self._vectors, self._weighed = self._weigh(self._model, self._requests)
            self._scores, self._near = self._weighed.scores, _is_near(self._model, self._weighed)

    def questions(self, count: int) -> list[Question]:
        """Audit rows, then disagreements for the pending trial, then doubtful labels, then the least sure requests.

        Each is recorded as asked, so that its answer counts as chosen by the router, however it comes back.
        """
        audits = audit_questions(self._bench, self._model, self._served, int(_AUDIT_SHARE * count + 0.5))
        audited, room = {audit.text_id for audit in audits}, count - len(audits)
        # Some room is kept for doubtful labels, or a long trial would hold them up for weeks.
        doubtful = [e for e in self._doubtful() if e.text_id not in audited][: max(1, round(_DOUBTFUL_SHARE * room))]
        disagreements = (one for one in self._disagreements() if self._requests[one[0]].text_id not in audited)
        drawn, taken = dict(islice(disagreements, room - len(doubtful))), audited | set(self._drawn)
        others = (row for row in self._least_sure() if row not in drawn and self._requests[row].text_id not in taken)
        unsure = list(islice(others, room - len(doubtful) - len(drawn)))
        db, trial = self._store.db, self._pending.line.number if self._pending else None
        with self._store.writing():
            for text in audited - set(self._drawn):  # An open disagreement keeps its bet.
                questions.ask(db, text, Kind.AUDIT)
            for row, sides in drawn.items():
                questions.ask(db, self._requests[row].text_id, Kind.DISAGREEMENT, trial, sides)
            for example in doubtful:
                questions.ask(db, example.text_id, Kind.DOUBTFUL_LABEL)
            for row in unsure:
                questions.ask(db, self._requests[row].text_id, Kind.UNSURE)
        self._store.erase_traces()
        asked = [
            *(
                Question(text=one.text, kind=Kind.AUDIT, choices=self._choices(scores, []))
                for one, scores in self._scored(audits)
            ),
            *(self._about(row, Kind.DISAGREEMENT, list(sides)) for row, sides in drawn.items()),
            *(self._about_label(example, ranked) for example, ranked in self._scored(doubtful)),
            *(self._about(row, Kind.UNSURE, []) for row in unsure),
        ]
        takers = routes_with_arguments(db, self._terms)
        routes = [[choice for choice in question.choices if choice in takers] for question in asked]
        found = guesses(self._model, self._terms, [question.text for question in asked], routes)
        return [question.but(found=one) for question, one in zip(asked, found, strict=True)]

    def possible_routes(self) -> list[PossibleRoute]:
        """Clusters of requests that get no route and lie near no example."""
        if not self._requests:
            return []
        strangers = np.flatnonzero(~self._weighed.answers.in_scope & ~self._near)
        return [
            PossibleRoute(
                requests=len(members),
                examples=tuple(self._requests[row].text for row in strangers[members[:_EXAMPLES_OF_A_CLUSTER]]),
            )
            for members in find_clusters(self._vectors[strangers], self._weighed.signals.nearness[strangers])
        ]

    def _disagreements(self) -> Iterator[tuple[int, Sides]]:
        """Those drawn earlier and still open, then new ones, in an order that knows nothing of their labels."""
        pending, drawn = self._pending, self._drawn
        if pending is None or pending.is_over:
            return
        shuffled = sorted(
            enumerate(self._requests), key=lambda at: fingerprint(f"{pending.line.number} {at[1].family}")
        )
        yield from ((row, drawn[request.text_id]) for row, request in shuffled if request.text_id in drawn)
        variant = self._store.artefacts.variant(pending.variant)
        seen = max(variant.last_request or 0, self._model.variant.last_request or 0)
        fresh = [row for row, request in shuffled if request.id > seen and request.text_id not in drawn]
        if not fresh or pending.fitted_beside != self._model.variant.digest:
            return
        candidate = Model(variant, self._bench.read, self._model)
        _, weighed = self._weigh(candidate, [self._requests[row] for row in fresh])
        ours, theirs, near = self._weighed.answers, weighed.answers, _is_near(candidate, weighed)
        for at, row in enumerate(fresh):
            # Far from every example both are wrong, and the label would tell nothing.
            if ours.best[row] != theirs.best[at] and (self._near[row] or near[at]):
                yield row, (int(ours.best[row]), int(theirs.best[at]))

    def _doubtful(self) -> list[Example]:
        """Labels that were held for review, then those that the router is confidently against out of fold."""
        variant, examples = self._model.variant, {e.id: e for e in training_examples(self._store.db)}
        fitted = Decisions.decode(self._bench.read(variant.decisions))
        answers = fitted.answers(self._terms)
        suspects = [
            *variant.held,
            *fitted.example[answers.ready & (answers.route != fitted.labels(self._terms))].tolist(),
        ]
        settled = self._finished | {taught.text_id for taught in taught_answers(self._store.db)}
        found = [examples[id] for id in suspects if id in examples]
        return [e for e in found if e.text_id not in settled and e.origin != Origin.DEFINITION]

    def _least_sure(self) -> list[int]:
        """Small margins first, but only as far as the request looks in scope."""
        if not self._requests:
            return []
        ranked = np.exp(np.sort(self._scores, axis=1))
        margin = ranked[:, -1] - (ranked[:, -2] if ranked.shape[1] > 1 else 0)
        in_scope = np.minimum(1, self._weighed.signals.nearness**2 / self._model.calibration.threshold)
        order: list[int] = np.argsort(-(1 - margin) * in_scope, kind="stable").tolist()
        return order

    def _about(self, row: int, kind: Kind, named: list[int]) -> Question:
        return Question(text=self._requests[row].text, kind=kind, choices=self._choices(self._scores[row], named))

    def _about_label(self, example: Example, scores: Array) -> Question:
        label = self._routes[example.route].name if example.route in self._routes else NONE_LABEL
        choices = self._choices(scores, [example.route])
        return Question(text=example.text, kind=Kind.DOUBTFUL_LABEL, choices=choices, label=label)

    def _choices(self, scores: Array, named: list[int]) -> tuple[str, ...]:
        likely = dict.fromkeys([*named, *self._terms.current(self._model.council.routes)[np.argsort(-scores)].tolist()])
        return tuple(sorted([self._routes[route].name for route in likely if route in self._routes][:_CHOICES]))

    def _scored(self, rows: Sequence[Row]) -> Iterable[tuple[Row, Array]]:
        return zip(rows, self._weigh(self._model, rows)[1].scores, strict=True) if rows else ()

    def _weigh(self, model: Model, rows: Sequence[StoredText]) -> tuple[Array, Weighed]:
        vectors = self._bench.stored_vectors(model.variant.encoders, rows)
        return vectors, weigh(model, self._terms, [row.text for row in rows], vectors)


def _is_near(model: Model, weighed: Weighed) -> Array:
    """Close enough to an example to be in scope, whether or not its route is clear."""
    near: Array = weighed.signals.nearness**2 >= model.calibration.threshold
    return near
