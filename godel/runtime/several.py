"""A text that asks for several things.

It is cut wherever its words suggest two requests, and each clause is decided by itself. Then the weakest cut is
mended, and the next, until those that are left all stand.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from godel.runtime.cautions import Caution
from godel.runtime.considered import Considered, call_of
from godel.runtime.decision import Decision
from godel.runtime.model import Model
from godel.runtime.phrasing.commands import Form, form_of, from_its_verb
from godel.runtime.phrasing.joints import Joint, Link, clauses_of, joints, may_have_joints
from godel.runtime.request import Request
from godel.runtime.stages.clauses import ClausesStage, opening
from godel.runtime.terms import Terms
from godel.texts import around, tidy

MOST_CALLS = 12
MAY_ASK_FOR_MORE = "it may ask for more than one thing"

# Logarithms of odds, as in the stage.
_WORTH_A_LOOK, _DOUBTFUL, _PLAINLY_TWO, _PLAINER_THAN_THE_WHOLE = -2.5, -1.0, 0.3, 1.3
_CONFIDENCE, _NEARNESS, _ONE_ROUTE, _ONE_ROUTE_AND_VERB = 0.5, 1.5, -2.7, -0.7
_NO_MARKS, _BEYOND_DOUBT, _INSIDE_A_MARK, _OUTSIDE_THE_MARKS = -1.0, 3.0, -5.0, 0.5
_NEARLY_IN_SCOPE = 0.4

Consider = Callable[[Sequence[Request]], list[Considered]]


class Cut(NamedTuple):
    joint: Joint
    odds: float
    """That two requests meet here, by the words alone."""
    between_requests: bool
    """Both its sides are worded as requests, whatever the examples make of that."""


def cuts_in(model: Model, terms: Terms, request: Request) -> list[Cut]:
    """None in a text that a lesson or a template knows as a whole."""
    stage, text = model.council.stages.get(ClausesStage.kind), request.text
    if not isinstance(stage, ClausesStage) or not may_have_joints(text):
        return []
    if model.council.cautions.is_too_long(whole := tidy(text)):
        return []
    cuts, start, found = [], 0, joints(text)
    for joint, after in zip(found, clauses_of(text, found)[1:], strict=True):
        sides = text[start : joint.start].strip(), joint.link, after
        cut = Cut(joint, stage.odds_of_two(*sides), stage.are_both_requests(*sides))
        if cut.odds > _WORTH_A_LOOK or cut.between_requests:
            cuts.append(cut)
            start = joint.end
    if not cuts or terms.taught_answer(whole) is not None:
        return []
    if not terms.templates:
        return cuts
    readings = terms.templates.read(whole, {**terms.known, **request.values}, terms.routes)
    return [
        cut
        for cut in cuts
        if not readings.covers(
            len(tidy(text[: cut.joint.start])), tidy(text[cut.joint.end :]), is_a_request=cut.between_requests
        )
    ]


class _Clause(NamedTuple):
    start: int
    end: int
    text: str
    considered: Considered

    @property
    def route(self) -> str | None:
        """Beside a request that fits, one that nearly does is a call too, though never a ready one."""
        one = self.considered
        return one.decision.route or (one.decision.best if one.fit >= _NEARLY_IN_SCOPE else None)

    @property
    def is_withheld(self) -> bool:
        return self.considered.decision.reason in ("forbidden", "not_a_request")

    def has_a_mark_over(self, cut: Cut) -> bool:
        start, end = cut.joint.start - self.start, cut.joint.end - self.start
        return any(one.start < start and end < one.end for one in self.considered.decision.entities)


class Splitter:
    """For one request."""

    def __init__(self, model: Model, request: Request, consider: Consider) -> None:
        stage = model.council.stages[ClausesStage.kind]
        assert isinstance(stage, ClausesStage)
        self._stage, self._cautions, self._request, self._consider = stage, model.council.cautions, request, consider
        self._decided: dict[tuple[int, int], _Clause] = {}

    def considered(self, cuts: list[Cut]) -> Considered:
        whole = (0, len(self._request.text))
        if len(cuts) >= MOST_CALLS:
            return _in_doubt(self._clauses(whole)[0].considered)
        if self._request.after:  # An answer is never cut, but nor may a request behind it be lost.
            (answer,) = self._clauses(whole)
            plain = [cut for cut in cuts if cut.between_requests or cut.odds >= _PLAINLY_TWO]
            return answer.considered if all(map(answer.has_a_mark_over, plain)) else _in_doubt(answer.considered)
        cuts, doubt = list(cuts), False
        clauses = self._clauses(*around(self._request.text, (cut.joint[:2] for cut in cuts)))
        while weak := self._weak(cuts, clauses):
            odds, at = min(weak)
            cut, (before, after) = cuts.pop(at), clauses[at : at + 2]
            clauses[at : at + 2] = self._clauses((before.start, after.end))
            doubt |= _may_be_two(odds, cut, before, after)
        calls = [clause for clause in clauses if clause.route]
        if len(calls) > 1 and any(call.considered.decision.route for call in calls) and not self._is_forbidden(calls):
            together = _together(calls, complete=len(calls) == len(clauses) and not doubt)
            is_plain = max(cut.odds for cut in cuts) >= _PLAINER_THAN_THE_WHOLE
            # Without arguments to weigh the cuts by, doubtful calls are mostly one request that has lost its route.
            has_marks = any(part.draft and part.draft.marks for part in together.parts)
            if together.decision.confident or (
                has_marks and (is_plain or not self._clauses(whole)[0].considered.decision.confident)
            ):
                return together
        if cuts:
            return _in_doubt(self._clauses(whole)[0].considered)
        return _in_doubt(clauses[0].considered) if doubt else clauses[0].considered

    def _clauses(self, *spans: tuple[int, int]) -> list[_Clause]:
        if new := [span for span in spans if span not in self._decided]:
            requests = [self._request._replace(text=self._request.text[start:end]) for start, end in new]
            for span, request, one in zip(new, requests, self._consider(requests), strict=True):
                self._decided[span] = _Clause(*span, tidy(request.text), one)
        return [self._decided[span] for span in spans]

    def _weak(self, cuts: list[Cut], clauses: list[_Clause]) -> list[tuple[float, int]]:
        """The odds and the place of each cut that does not stand."""
        weak = []
        for at, (cut, (before, after)) in enumerate(zip(cuts, pairwise(clauses), strict=True)):
            odds, lost = self._odds(cut, before, after), [one for one in (before, after) if not one.route]
            # The tagger will take any words for a title, so it cannot speak for a command that fits no route.
            if _DOUBTFUL < odds < _BEYOND_DOUBT and not (lost and form_of(after.text) == Form.COMMAND):
                cut = cut._replace(odds=cut.odds + (by_marks := self._odds_by_marks(cut, before, after)))
                odds += by_marks
            stands = all(_stands_alone(one, cut) for one in lost) if lost else odds >= 0 and cut.odds > _DOUBTFUL
            if cut.joint.bound or not stands:
                weak.append((odds, at))
        return weak

    def _odds_by_marks(self, cut: Cut, before: _Clause, after: _Clause) -> float:
        """Against a cut through a title or a time. This takes one more pass, so only doubtful cuts ask."""
        if not (draft := before.considered.draft) or draft.chance is None:
            return 0
        (joined,) = self._clauses((before.start, after.end))
        chance = joined.considered.draft.chance if joined.considered.draft else None
        return _INSIDE_A_MARK * (chance or 0) if joined.has_a_mark_over(cut) else _OUTSIDE_THE_MARKS

    def _odds(self, cut: Cut, before: _Clause, after: _Clause) -> float:
        pair = before.considered, after.considered
        confidence = min(0.993, max(0.05, min(one.decision.confidence for one in pair)))
        odds = cut.odds + _CONFIDENCE * math.log(confidence / (1 - confidence))
        odds += _NEARNESS * (min(1.2, *(one.fit for one in pair)) - 1)
        if (draft := after.considered.draft) and before.route == after.route:
            # "Skip this song and play the next" says one thing twice, where no argument tells the two apart.
            odds += _ONE_ROUTE_AND_VERB if _begin_alike(before, after) else _ONE_ROUTE + _NO_MARKS * (not draft.marks)
            odds += self._stage.odds_within(draft.column, before.text, after.text)
        return odds

    def _is_forbidden(self, calls: list[_Clause]) -> bool:
        """A prohibition may reach beyond its own clause."""
        text, drafts = tidy(self._request.text), filter(None, (call.considered.draft for call in calls))
        return all(self._cautions.against(text, draft.route.id) == Caution.FORBIDS for draft in drafts)


def _begin_alike(before: _Clause, after: _Clause) -> bool:
    return opening(from_its_verb(before.text))[0] == opening(from_its_verb(after.text))[0]


def _stands_alone(clause: _Clause, cut: Cut) -> bool:
    """Whether a clause that gets no route is still a sentence of its own, rather than a remark or part of a name."""
    if clause.is_withheld and cut.joint.link in (Link.AND, Link.THEN) and cut.odds > _DOUBTFUL:
        return True
    return cut.odds >= _PLAINLY_TWO and (cut.joint.link == Link.THEN or form_of(clause.text) >= Form.VERB)


def _may_be_two(odds: float, cut: Cut, before: _Clause, after: _Clause) -> bool:
    """Of a cut that was mended."""
    first, second = before.considered.decision, after.considered.decision
    if cut.joint.link == Link.COMMA and cut.odds < _DOUBTFUL and form_of(before.text) == Form.STATEMENT:
        return False  # It gives the reason: "it's cold, turn on the heating".
    if first.best == second.best and (cut.joint.bound or not _begin_alike(before, after)):
        return cut.between_requests and odds > _DOUBTFUL and not cut.joint.bound
    if cut.joint.bound:
        return second.ready and (cut.between_requests or odds > _DOUBTFUL)
    is_plain = form_of(after.text) > Form.VERB and cut.odds > _DOUBTFUL
    if cut.between_requests and (is_plain or (first.confident and second.confident)):
        return True
    return bool(first.route and second.route) and odds > _DOUBTFUL


def _in_doubt(one: Considered) -> Considered:
    """It keeps its route, but nobody should take that for all that was asked."""
    if not one.decision.route or not one.draft:
        return one
    decision = one.decision.model_copy(update={"ready": False, "confident": False, "reason": "unsure"})
    return one._replace(decision=decision, draft=one.draft._replace(flaws=(*one.draft.flaws, MAY_ASK_FOR_MORE)))


def _together(calls: list[_Clause], complete: bool) -> Considered:
    parts = tuple(call.considered for call in calls)
    decisions, drafts = [part.decision for part in parts], [part.draft for part in parts if part.draft]
    reasons = {one.reason for one in decisions} - {None}
    reason = "unsure" if not complete or reasons - {"missing"} else "missing" if reasons else None
    decision = Decision(
        route=None,
        ready=reason is None,
        reason=reason,
        best=decisions[0].best,
        confidence=round(math.prod(one.confidence for one in decisions), 4),
        confident=complete and all(one.confident for one in decisions),
        alternatives=decisions[0].alternatives,
        arguments={},
        entities=tuple(
            entity.model_copy(update={"start": entity.start + call.start, "end": entity.end + call.start})
            for call in calls
            for entity in call.considered.decision.entities
        ),
        missing=tuple(dict.fromkeys(chain(*(draft.missing for draft in drafts)))),
        calls=tuple(map(call_of, drafts)),
        variant=decisions[0].variant,
    )
    return Considered(decision, None, min(part.fit for part in parts), parts)
