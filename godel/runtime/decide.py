"""The one decision, which every face calls.

a route: from a lesson, a template, `answering`, or `weigh`  ->  Council.fill  ->  Wholeness.is_sure

A text that may ask for several things takes those steps clause by clause, in `several`.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from godel.runtime.answering import as_an_answer, may_answer
from godel.runtime.arguments.draft import Draft, Fill
from godel.runtime.arguments.offsets import as_sent
from godel.runtime.cautions import EFFECTS, WITHHOLDS, Caution
from godel.runtime.considered import Considered, call_of
from godel.runtime.decision import Alternative, Decision, Entity, Reason
from godel.runtime.model import Model
from godel.runtime.request import Earlier, Request
from godel.runtime.route import NO_ROUTE, route_named
from godel.runtime.several import Consider, Cut, Splitter, cuts_in
from godel.runtime.templates.opinion import Opinion
from godel.runtime.terms import Terms
from godel.runtime.weigh import Choice, weigh
from godel.texts import tidy

_ALTERNATIVES = 4
_LEAST_THRESHOLD = 1e-6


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
    return found if is_new else Splitter(model, request, as_one).considered(cuts)


def _as_one_call(model: Model, terms: Terms, requests: Sequence[Request]) -> list[Considered]:
    cases = [_Case(model, terms, request) for request in requests]
    by_templates = [case.by_a_template_alone() for case in cases]
    weighed = _weighed(model, terms, [case for case, one in zip(cases, by_templates, strict=True) if not one])
    return [one or next(weighed) for one in by_templates]


def _weighed(model: Model, terms: Terms, cases: list["_Case"]) -> Iterator[Considered]:
    weighed = weigh(model, terms, [model.council.cautions.worth_reading(case.text) for case in cases])
    fits = weighed.signals.scope / max(float(model.calibration.threshold[0]), _LEAST_THRESHOLD)
    choices = map(Choice, *(column.tolist() for column in (*weighed.answers, fits)))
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
        return Considered(self._decision(Choice.certain(draft.route.id), draft, {}), draft, math.inf)

    def considered(self, choice: Choice, ranking: dict[int, float], fill: Fill) -> Considered:
        del ranking[choice.best]
        taught, draft = self._terms.taught_answer(self.text), None
        if taught and taught in self._terms.routes:
            choice, draft, ranking = Choice.certain(taught), self._taught(taught, fill), {}
        elif taught is not None or choice.best == NO_ROUTE:  # The user said that no route is right, or none is.
            choice = Choice(choice.best, NO_ROUTE, 0.0, False, False, Caution.NONE)
        elif choice.caution != Caution.TOO_LONG:
            choice, draft, ranking = self._untaught(choice, ranking, fill)
        if (after := self._request.after) and (answer := self._answer(after, choice, draft, fill)):
            choice, draft, ranking = Choice.certain(answer.route.id)._replace(confident=after.sound), answer, {}
        is_withheld = not choice.route and (
            choice.in_scope or WITHHOLDS[choice.caution] or self._terms.target_precision
        )
        return Considered(self._decision(choice, draft, ranking), draft, 0.0 if is_withheld else choice.fit)

    def _draft(self, route: int) -> Draft:
        column = self._model.council.column_of.get(route)
        return Draft(self.text, self._terms.routes[route], column, self._known, self._request.now)

    def _untaught(
        self, choice: Choice, ranking: dict[int, float], fill: Fill
    ) -> tuple[Choice, Draft, dict[int, float]]:
        own = partial(fill, self._draft(choice.best))
        draft = self._readings.answer(self._opinion(choice, ranking), own) if self._readings else own()
        if not draft.settled:
            return choice, draft, ranking
        if not draft.flaws:
            return Choice.certain(draft.route.id), draft, {}
        if (route := draft.route.id) != choice.best:  # The nearest template's route is given, but not vouched for.
            ranking = {choice.best: choice.confidence, **ranking}
            choice = choice._replace(best=route, confidence=ranking.pop(route, 0.0), confident=False)
        return choice._replace(route=route, in_scope=True, caution=Caution.NONE), draft, ranking

    def _opinion(self, choice: Choice, ranking: dict[int, float]) -> Opinion:
        caution = Caution(choice.caution)
        return Opinion([choice.best, *ranking], choice.confident, choice.in_scope, caution, self._model.knows)

    def _taught(self, route: int, fill: Fill) -> Draft:
        draft, given = self._draft(route)._replace(taught=True), self._terms.taught_annotation(self.text)
        if given:
            return fill(draft._replace(settled=True, marks=given.marks, implied=given.implied))
        found = self._readings.nearest(self._opinion(Choice.certain(route), {})) if self._readings else None
        return found._replace(taught=True) if found and found.route == draft.route and not found.flaws else fill(draft)

    def _answer(self, after: Earlier, choice: Choice, alone: Draft | None, fill: Fill) -> Draft | None:
        if not (route := route_named(self._terms.routes, after.route)) or not may_answer(self.text, after, choice):
            return None
        answer = fill(self._draft(route.id)._replace(asked=after.missing, earlier=after.arguments))
        return as_an_answer(self._model, self._terms, answer, choice, alone)

    def _decision(self, choice: Choice, draft: Draft | None, ranking: dict[int, float]) -> Decision:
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

    def _reason(self, choice: Choice, draft: Draft | None) -> Reason | None:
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
