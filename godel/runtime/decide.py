"""The one decision, which every face calls.

a route: from a lesson, a template, the decision before, or `weigh`  ->  Council.fill  ->  Wholeness.is_sure

A text that may ask for several things takes those steps clause by clause, in `several`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.offsets import as_sent
from godel.runtime.cautions import EFFECTS, WITHHOLDS, Caution
from godel.runtime.considered import Considered, call_of
from godel.runtime.decision import Alternative, Decision, Entity, Reason
from godel.runtime.model import Model
from godel.runtime.request import Earlier, Request
from godel.runtime.route import NO_ROUTE
from godel.runtime.several import Consider, Cut, Splitter, cuts_in
from godel.runtime.templates.opinion import Opinion
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.texts import tidy

_ALTERNATIVES = 4
_LEAST_THRESHOLD = 1e-6
_NO_ANSWER = (Caution.TOO_LONG, Caution.FORBIDS)
_MOST_WORDS_IN_A_NAME = 4

_Fill = Callable[[Draft], Draft]
"""Passes a draft of one request through the stages."""


class _Choice(NamedTuple):
    """One row of `Answers`."""

    best: int
    route: int
    confidence: float
    confident: bool
    in_scope: bool
    caution: int
    fit: float = 0.0

    @classmethod
    def certain(cls, route: int) -> "_Choice":
        return cls(route, route, 1.0, True, True, Caution.NONE, math.inf)


def decide(model: Model, terms: Terms, requests: Sequence[Request]) -> list[Decision]:
    """A decision for each request, which depends on nothing but that request, the model and the terms."""
    return [one.decision for one in consider(model, terms, requests)]


def consider(model: Model, terms: Terms, requests: Sequence[Request]) -> list[Considered]:
    """Each decision with what it was made from."""
    cuts, as_one = [cuts_in(model, terms, request) for request in requests], partial(_as_one_call, model, terms)
    if not any(cuts):
        return as_one(requests)
    pairs = list(zip(requests, cuts, strict=True))
    uncut = iter(as_one(plain) if (plain := [request for request, own in pairs if not own]) else ())
    return [_cut_up(model, request, own, as_one) if own else next(uncut) for request, own in pairs]


def _cut_up(model: Model, request: Request, cuts: list[Cut], as_one: Consider) -> Considered:
    """After a question, a text is several calls only if it plainly asks for other things."""
    found = Splitter(model, request._replace(after=None), as_one).considered(cuts)
    if not (after := request.after):
        return found
    is_new = found.parts and found.decision.confident and all(one.route != after.route for one in found.decision.calls)
    return found if is_new else as_one([request])[0]


def _as_one_call(model: Model, terms: Terms, requests: Sequence[Request]) -> list[Considered]:
    cases = [_Case(model, terms, request) for request in requests]
    by_templates = [case.by_a_template_alone() for case in cases]
    weighed = _weighed(model, terms, [case for case, one in zip(cases, by_templates, strict=True) if not one])
    return [one or next(weighed) for one in by_templates]


def _weighed(model: Model, terms: Terms, cases: list["_Case"]) -> Iterator[Considered]:
    weighed = weigh(model, terms, [model.council.cautions.worth_reading(case.text) for case in cases])
    fits = weighed.signals.scope / max(float(model.calibration.threshold[0]), _LEAST_THRESHOLD)
    choices = map(_Choice, *(column.tolist() for column in (*weighed.answers, fits)))
    for row, (case, choice, ranking) in enumerate(zip(cases, choices, weighed.ranking(_ALTERNATIVES + 1), strict=True)):
        yield case.considered(choice, ranking, partial(model.council.fill, batch=weighed.batch, row=row))


class _Case:
    """One request of a batch."""

    def __init__(self, model: Model, terms: Terms, request: Request) -> None:
        self._model, self._terms, self._request, self.text = model, terms, request, tidy(request.text)
        self._known = {**terms.known, **request.values} if request.values else terms.known
        self._readings = terms.templates.read(self.text, self._known, terms.routes) if terms.templates else None

    def by_a_template_alone(self) -> Considered | None:
        draft = self._readings.plain() if self._readings and not self._request.after else None
        if not draft or self._terms.taught_answer(self.text) is not None:
            return None
        return Considered(self._decision(_Choice.certain(draft.route.id), draft, {}), draft, math.inf)

    def considered(self, choice: _Choice, ranking: dict[int, float], fill: _Fill) -> Considered:
        del ranking[choice.best]
        taught, draft = self._terms.taught_answer(self.text), None
        if taught and taught in self._terms.routes:
            choice, draft, ranking = _Choice.certain(taught), self._taught(taught, fill), {}
        elif taught is not None or choice.best == NO_ROUTE:  # The user said that no route is right, or none is.
            choice = _Choice(choice.best, NO_ROUTE, 0.0, False, False, Caution.NONE)
        elif choice.caution != Caution.TOO_LONG:
            choice, draft, ranking = self._untaught(choice, ranking, fill)
        if self._request.after and (answer := self._as_an_answer(self._request.after, choice, draft, fill)):
            choice, draft, ranking = _Choice.certain(answer.route.id), answer, {}
            choice = choice._replace(confident=self._request.after.sound)
        is_withheld = not choice.route and (
            choice.in_scope or WITHHOLDS[choice.caution] or self._terms.target_precision
        )
        return Considered(self._decision(choice, draft, ranking), draft, 0.0 if is_withheld else choice.fit)

    def _draft(self, route: int) -> Draft:
        column = self._model.council.column_of.get(route)
        return Draft(self.text, self._terms.routes[route], column, self._known, self._request.now)

    def _untaught(
        self, choice: _Choice, ranking: dict[int, float], fill: _Fill
    ) -> tuple[_Choice, Draft, dict[int, float]]:
        own = partial(fill, self._draft(choice.best))
        draft = self._readings.answer(self._opinion(choice, ranking), own) if self._readings else own()
        if not draft.settled:
            return choice, draft, ranking
        if not draft.flaws:
            return _Choice.certain(draft.route.id), draft, {}
        if (route := draft.route.id) != choice.best:  # The nearest template's route is given, but not vouched for.
            ranking = {choice.best: choice.confidence, **ranking}
            choice = choice._replace(best=route, confidence=ranking.pop(route, 0.0), confident=False)
        return choice._replace(route=route, in_scope=True, caution=Caution.NONE), draft, ranking

    def _opinion(self, choice: _Choice, ranking: dict[int, float]) -> Opinion:
        caution = Caution(choice.caution)
        return Opinion([choice.best, *ranking], choice.confident, choice.in_scope, caution, self._model.knows)

    def _taught(self, route: int, fill: _Fill) -> Draft:
        draft, given = self._draft(route)._replace(taught=True), self._terms.taught_annotation(self.text)
        if given:
            return fill(draft._replace(settled=True, marks=given.marks, implied=given.implied))
        found = self._readings.nearest(self._opinion(_Choice.certain(route), {})) if self._readings else None
        return found._replace(taught=True) if found and found.route == draft.route and not found.flaws else fill(draft)

    def _as_an_answer(self, after: Earlier, choice: _Choice, alone: Draft | None, fill: _Fill) -> Draft | None:
        """None if the text is plainly a new request, or no answer at all."""
        route = next((route.id for route in self._terms.routes.values() if route.name == after.route), None)
        is_foreign = choice.caution == Caution.LANGUAGE and len(self.text.split()) > _MOST_WORDS_IN_A_NAME
        if route is None or not after.missing or choice.caution in _NO_ANSWER or is_foreign:
            return None
        answer = fill(self._draft(route)._replace(asked=after.missing, earlier=after.arguments))
        if lacking := [name for name in after.missing if name not in answer.arguments]:
            answer = answer._replace(missing=tuple(dict.fromkeys((*lacking, *answer.missing))))
        if answer.marks and not any(mark.name in after.missing for mark in answer.marks):
            answer = answer._replace(flaws=(*answer.flaws, "it gives other values than those that were asked for"))
        if choice.route in (NO_ROUTE, route):
            return answer
        if self._is_new(choice, answer):
            return None
        if choice.confident and alone and not alone.marks:  # To the other route, these words are no value.
            return answer._replace(flaws=(*answer.flaws, f"it may as well ask for {alone.route.name}"))
        return answer

    def _is_new(self, other: _Choice, answer: Draft) -> bool:
        """A bare "kitchen" may lie near another route. "Lights off in the kitchen" does so without the value too."""
        if not (values := [mark for mark in answer.marks if mark.name in answer.asked]):
            return other.confident or set(answer.missing) >= set(answer.asked)
        edges = [0, *(edge for mark in values for edge in (mark.start, mark.end)), len(self.text)]
        rest = tidy(" ".join(self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
        without = weigh(self._model, self._terms, [rest]).answers
        return bool(without.in_scope[0] and without.best[0] != answer.route.id)

    def _decision(self, choice: _Choice, draft: Draft | None, ranking: dict[int, float]) -> Decision:
        routes, reason = self._terms.routes, self._reason(choice, draft)
        others = [Alternative(route=routes[id].name, probability=round(chance, 4)) for id, chance in ranking.items()]
        call = call_of(draft) if draft and choice.route else None
        marks = as_sent(draft.marks, self._request.text) if draft else ()
        return Decision(
            route=call.route if call else None,
            ready=reason is None,
            reason=reason,
            best=routes[choice.best].name if choice.best else None,
            confidence=round(choice.confidence, 4),
            confident=choice.confident,
            alternatives=tuple(others[:_ALTERNATIVES]),
            arguments=call.arguments if call else {},
            entities=tuple(Entity(entity=name, start=start, end=end, value=value) for name, start, end, value in marks),
            missing=call.missing if call else (),
            calls=(call,) if call else (),
            variant=self._model.name,
        )

    def _reason(self, choice: _Choice, draft: Draft | None) -> Reason | None:
        if not choice.confident or not draft:
            effect = EFFECTS.get(Caution(choice.caution))
            if effect and (choice.in_scope or not effect.spares_read_only):  # An unreadable text may well fit a route.
                return effect.reason
            return "unsure" if choice.in_scope else "no_fit"
        is_sure = self._model.wholeness.is_sure(draft.chance, draft.familiarity)
        # `missing` promises that an answer is all that the call lacks.
        if draft.flaws or not (is_sure or (draft.missing and not draft.marks)):
            return "unsure"
        return "missing" if draft.missing else None
